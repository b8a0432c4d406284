// Text files that a person hands to the command line. PowerShell writes UTF-16, and older Windows programs Windows-1252.

export function decode(bytes: Uint8Array): string {
  try {
    return decodeUnicode(bytes);
  } catch {
    const encoding = encodingOf(bytes);
    return new TextDecoder(encoding === "utf-8" ? "windows-1252" : encoding).decode(bytes);
  }
}

/** Throws unless the bytes are UTF-8 or UTF-16. */
export function decodeUnicode(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
}

function encodingOf(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const zero = bytes.indexOf(0);
  if (zero < 0) return "utf-8";
  return zero % 2 === 1 ? "utf-16le" : "utf-16be";
}
