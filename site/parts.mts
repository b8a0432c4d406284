// The parts that a site is made of. In a site of one file they are all at hand; in a folder each is a script beside it.
import { element } from "./elements.mts";

const nonce = document.currentScript?.nonce;
const arrived = new Map<string, unknown>();
Object.assign(window, { catenaPart: (name: string, value: unknown) => arrived.set(name, value) });

/** A part that the page itself holds. */
export function inlinePart(name: string): unknown {
  const json = document.getElementById(`part-${name}`)?.textContent;
  return json ? JSON.parse(json) : undefined;
}

export async function part<T>(name: string): Promise<T> {
  const inline = inlinePart(name);
  if (inline !== undefined) return inline as T;
  if (!arrived.has(name)) {
    const script = element("script", { nonce, src: `${name}.js` });
    await new Promise((resolve) => {
      script.onload = script.onerror = resolve;
      document.head.append(script);
    });
    script.remove();
  }
  if (!arrived.has(name)) throw new Error(`${name}.js is missing. Keep the site's folder together.`);
  return arrived.get(name) as T;
}
