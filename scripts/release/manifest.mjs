// The community directory's rules for manifest.json and versions.json.

/**
 * @typedef {Record<string, any>} Manifest
 * @typedef {Record<string, string>} Versions The oldest app that each version of the plugin runs in.
 */

const TEXTS = ["id", "name", "version", "minAppVersion", "description", "author"];
const KEYS = [...TEXTS, "isDesktopOnly", "authorUrl", "fundingUrl"];

/** @type {[key: string, holds: (text: string) => boolean, rule: string][]} */
const RULES = [
  ["id", (id) => /^[a-z]+(-[a-z]+)*$/.test(id), "may hold only lowercase letters and hyphens"],
  ["id", (id) => !/obsidian|plugin/.test(id), 'must not hold "obsidian" or "plugin"'],
  ["name", (name) => /^[A-Za-z\d +()-]+$/.test(name), "may hold only Basic Latin letters, digits and - + ( )"],
  ["name", (name) => !/obsi-|sidian|plugin/i.test(name), 'must not hold "Obsidian", a part of it, or "Plugin"'],
  ["version", isVersion, "must be x.y.z"],
  ["minAppVersion", isVersion, "must be x.y.z"],
  ["description", ({ length }) => length >= 10 && length <= 250, "must have 10 to 250 characters"],
  ["description", (text) => /^[A-Z].*\.$/s.test(text), "must start with a capital and end with a full stop"],
  ["description", (text) => /^[A-Za-z\d\s.,!?'"-]+$/.test(text), `may hold only letters, digits and . , ! ? ' " -`],
  ["description", (text) => !/obsidian|plugin/i.test(text), 'must not hold "Obsidian" or "plugin"'],
];

/**
 * A sentence for each rule that is broken.
 * @type {(manifest: Manifest, versions: Versions) => string[]}
 */
export function manifestProblems(manifest, versions) {
  const missing = TEXTS.filter((key) => typeof manifest[key] !== "string" || manifest[key] === "");
  const problems = [
    ...Object.keys(manifest).flatMap((key) => (KEYS.includes(key) ? [] : `"${key}" is not a key of a manifest`)),
    ...missing.map((key) => `"${key}" is missing`),
    ...(typeof manifest.isDesktopOnly === "boolean" ? [] : ['"isDesktopOnly" must be true or false']),
    ...RULES.flatMap(([key, holds, rule]) => (missing.includes(key) || holds(manifest[key]) ? [] : `"${key}" ${rule}`)),
  ].map((problem) => `manifest.json: ${problem}.`);
  return [...problems, ...rowProblems(versions, manifest.version).map((problem) => `versions.json: ${problem}.`)];
}

/**
 * The oldest app that the last row allows.
 * @type {(versions: Versions) => string | undefined}
 */
export const lastMinimum = (versions) => Object.values(versions).at(-1);

/**
 * Cargo refuses leading zeros, and npm refuses numbers too large to compare.
 * @param {unknown} text
 */
export function isVersion(text) {
  return typeof text === "string" && /^((0|[1-9]\d{0,8})\.){2}(0|[1-9]\d{0,8})$/.test(text);
}

/** @type {(version: string, other: string) => boolean} */
export function isLater(version, other) {
  const others = other.split(".");
  const differences = version.split(".").map((part, index) => Number(part) - Number(others[index]));
  return (differences.find((difference) => difference !== 0) ?? 0) > 0;
}

/** @type {(versions: Versions, current: string) => string[]} */
function rowProblems(versions, current) {
  const rows = Object.entries(versions);
  if (rows.length === 0) return ["it has no row"];
  return rows.flatMap(([version, minimum], index) => {
    const [before, minimumBefore] = rows[index - 1] ?? [];
    if (!isVersion(version) || !isVersion(minimum)) return `the row for ${version} must map x.y.z to x.y.z`;
    if (isVersion(current) && isLater(version, current)) return `${version} is later than the manifest's version`;
    if (before && !isLater(version, before)) return `${version} must come before ${before}`;
    return minimum === minimumBefore ? `the row for ${version} repeats the minimum of ${before}` : [];
  });
}
