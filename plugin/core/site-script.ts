// The script that an exported site runs. It is unpacked only for an export, and never run here.
import packed from "catena:packed-site";
import { unpack } from "./unpack";

export function siteScript(): string {
  return new TextDecoder().decode(unpack(packed));
}
