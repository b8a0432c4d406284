// A vault in memory that can be compiled into, with a model of the suite's choosing.
import type { Host, ModelChoice } from "../../pkg/catena";
import { type Bench, type Files, filesOf, openCore } from "../suite.mts";

export interface Compiling extends Bench {
  files: Files;
  add: (path: string, text: string) => void;
}

export async function compilingVault(
  model: ModelChoice,
  complete: Host["complete"] | undefined,
  notes: Iterable<[string, string]> = [],
): Promise<Compiling> {
  const files = filesOf(notes);
  let clock = 1;
  const put = (path: string, bytes?: Uint8Array): void =>
    void (bytes ? files.set(path, { bytes, modified: ++clock }) : files.delete(path));
  const write: Host["write"] = (path, _expected, bytes) => {
    put(path, bytes);
    return Promise.resolve(true);
  };
  const core = await openCore(files, undefined, { write, ...(complete && { complete }) });
  await core.call("configure", { model });
  return { ...core, files, add: (path, text) => put(path, Buffer.from(text)) };
}
