// The script that an exported site runs. It is unpacked only for an export, and never run here.
import packed from "catena:packed-site";
import { inflateSync, strFromU8 } from "fflate";

export function siteScript(): string {
  return strFromU8(inflateSync(Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))));
}
