import { decompress } from "fzstd";

/** Undoes what the build does to the files that it embeds: Zstandard, then base64. */
export function unpack(packed: string): Uint8Array<ArrayBuffer> {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return decompress(bytes) as Uint8Array<ArrayBuffer>;
}
