import type { Catena } from "../catena";

/** Obsidian's API has no call for this. Plugins share this private one, so its absence must do no harm. */
interface SettingsWindow {
  open?(): void;
  openTabById?(id: string): void;
}

export function openSettings({ app, id }: Catena): void {
  const { setting } = app as { setting?: SettingsWindow };
  setting?.open?.();
  setting?.openTabById?.(id);
}
