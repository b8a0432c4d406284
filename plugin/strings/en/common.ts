// Words that several parts share, and the errors of the plugin itself.
import type { ChangeKind, SourceOutcome, SourceState } from "../../../pkg/catena";
import { count, number } from "../format";

export const states: Record<SourceState | SourceOutcome, string> = {
  new: "New",
  changed: "Changed",
  renamed: "Renamed",
  missing: "Missing",
  duplicate: "Duplicate",
  unreadable: "Unreadable",
  compiled: "Compiled",
  draft: "Draft",
  partial: "Partial",
  retracted: "Retracted",
  covered: "Covered",
  held: "Held",
  incomplete: "Incomplete",
  unchanged: "Unchanged",
  rejected: "Rejected",
  skipped: "Skipped",
  queued: "Not started",
  failed: "Failed",
};

export const kinds: Record<ChangeKind, string> = { created: "Created", updated: "Updated", deleted: "Deleted" };

export const common = {
  cancel: "Cancel",
  loading: "Reading the vault…",
  tryAgain: "Try again",
  openSettings: "Open settings",
  showMore: (left: number) => `Show more (${number(left)} left)`,
  added: "Added:",
  removed: "Removed:",
  undated: "Undated",
  close: "Close",
  caveat: "A quote shows where a sentence came from, not that the sentence follows from it.",
  files: (files: number) => count(files, "file", "files"),
};

export const errors = {
  crashed: (reason: string) =>
    `The core stopped unexpectedly (${reason}). It has been restarted, and nothing is left half written. Try again, and report this if it repeats.`,
  damagedSettings: (path: string) =>
    `${path} is not a JSON object. Correct it, or delete it to start from the defaults.`,
  outsideVault: (path: string) => `${path} is not a path inside the vault.`,
  cannotRead: (path: string, reason: string) => `${path} cannot be read (${reason}). Check its permissions.`,
  cannotWrite: (path: string, reason: string) =>
    `${path} cannot be written (${reason}). Check the disk's free space and the folder's permissions.`,
};
