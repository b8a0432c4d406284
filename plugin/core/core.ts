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
      return (await core.call(withPackedList(host), name, request)) as Result<typeof name>;
    } catch (thrown) {
      if (thrown instanceof Error) throw thrown;
      const { code, message } = thrown as CoreError;
      throw new CatenaError(code, message);
    }
  };
}

/** Thousands of small objects take longer to cross into the wasm than most operations take. */
function withPackedList(host: Host): Host {
  const packedList = async (): Promise<[Uint8Array, Float64Array]> => {
    const files = await host.list();
    const numbers = new Float64Array(2 * files.length);
    files.forEach(({ modified, size }, at) => {
      numbers[2 * at] = modified;
      numbers[2 * at + 1] = size;
    });
    return [new TextEncoder().encode(files.map(({ path }) => path).join("\0")), numbers];
  };
  return Object.assign(Object.create(host) as Host, { packedList });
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
