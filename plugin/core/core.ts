// Loads the wasm and types its calls. The worker and the command line both start here.
import init, {
  Core,
  decodeFile,
  setTranslator,
  type CodedMessage,
  type CoreError,
  type Host,
  type Operations,
} from "../../pkg/catena";
import { CatenaError } from "./errors";

export type Operation = keyof Operations;
export type Request<Name extends Operation> = Operations[Name]["request"];
export type Result<Name extends Operation> = Operations[Name]["result"];
export type Call = <Name extends Operation>(host: Host, name: Name, request: Request<Name>) => Promise<Result<Name>>;

/** Without `translate`, the core's messages are in English. */
export async function loadCore(
  wasm: BufferSource | WebAssembly.Module,
  translate?: (message: CodedMessage) => string | undefined,
): Promise<Call> {
  await init({ module_or_path: wasm });
  if (translate) setTranslator(translate);
  const core = new Core();
  return async (host, name, request) => {
    try {
      return (await core.call(host, name, request)) as Result<typeof name>;
    } catch (thrown) {
      if (thrown instanceof Error) throw thrown;
      const { code, message } = thrown as CoreError;
      throw new CatenaError(code, message);
    }
  };
}

/** The text of the file `name`, whatever its encoding. The core must be loaded. */
export function textOfFile(name: string, bytes: Uint8Array): string {
  try {
    return decodeFile(bytes);
  } catch (thrown) {
    if (thrown instanceof Error) throw thrown;
    throw new CatenaError("usage", `${name} ${(thrown as CoreError).message}`);
  }
}
