// Stands in for a language model behind the loopback server: it gives each subject the passages that name it, and
// writes those passages back word for word. It proves the pipeline, and nothing about the quality of pages.

/** The numbered passages of a prompt. */
export function passagesOf(prompt: string): Map<number, string> {
  const found = prompt.matchAll(/(?:^| )\[(\d+)\] (.+?)(?= \[\d+\] |$)/gm);
  return new Map([...found].map(([, number, text]) => [Number(number), text ?? ""]));
}

/** Tells the task from the instructions, since only one wire format names it. */
export function taskOf({ system }: { system: string }): string {
  const fields = { plan: '"subjects"', write: '"edits"', overview: '"paragraphs"', judge: '"unsupported"' };
  return Object.entries(fields).find(([, field]) => system.includes(field))?.[0] ?? "other";
}

/** The reply to a call, as an object that a test may still tamper with. */
export function scriptedReply(call: { system: string; prompt: string }, subjects: string[]): object {
  const passages = passagesOf(call.prompt);
  const numbers = [...passages.keys()];
  const sentence = (number: number): object => ({ text: passages.get(number), passages: [number] });
  switch (taskOf(call)) {
    case "plan":
      return {
        summary: numbers.slice(0, 2).map(sentence),
        subjects: subjects
          .map((name) => ({
            name,
            type: "entity",
            aliases: [],
            passages: numbers.filter((n) => passages.get(n)?.includes(name)),
          }))
          .filter((subject) => subject.passages.length > 0),
        wanted: [],
      };
    case "write":
      return {
        pages: [...call.prompt.matchAll(/^# Page: (.*)$[^]*?^New passages:(.*)$/gm)].map(([, title, list]) => {
          const sentences = (list?.match(/\d+/g) ?? []).map(Number).map(sentence);
          return {
            title,
            description: `All about ${title}.`,
            edits: [{ op: "add", target: "", heading: "", sentences, drop: [] }],
          };
        }),
      };
    case "overview":
      return { paragraphs: [{ sentences: numbers.slice(0, 2).map(sentence) }] };
    default:
      return { unsupported: [] };
  }
}

/** For `startModelServer`. */
export function scriptedModel(subjects: string[]): (call: { system: string; prompt: string }) => string {
  return (call) => JSON.stringify(scriptedReply(call, subjects));
}
