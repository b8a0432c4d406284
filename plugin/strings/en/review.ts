// The review and the history.
import type { ChangeKind } from "../../../pkg/catena";
import { number } from "../format";

export const review = {
  title: "Review",
  empty: "Nothing is waiting for review.",
  proposed: "Proposed changes",
  showRemoved: "Show the words that would go",
  takeaways: "Takeaways",
  warnings: "Worth a look",
  noChanges: "This source changes no page but its own.",
  kinds: { created: "New page", updated: "Changed", deleted: "Removed" } satisfies Record<ChangeKind, string>,
  lead: "Introduction",
  required: "Lost its source, so it cannot stay",
  together: (pages: string) => `One choice with the change to ${pages}`,
  acceptAll: "Accept all",
  acceptSome: (accepted: number, total: number) => `Accept ${number(accepted)} of ${number(total)}`,
  reject: "Reject",
  retry: "Try again…",
  retryTitle: "Try again with a note",
  noteLabel: "What should the model do differently?",
  noteHelp: "The model gets your note and makes a new proposal. Nothing is written until you accept one.",
};

export const history = {
  title: "History",
  empty: "Nothing to undo yet. Each operation that changes the wiki appears here.",
  undo: "Undo",
  undone: "Undone",
  confirm: (title: string) => `Undo “${title}”?`,
  refused: "Undo was refused",
  will: { created: "Restore", updated: "Revert", deleted: "Delete" } satisfies Record<ChangeKind, string>,
};
