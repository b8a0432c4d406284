// OpenAI's Responses API. Some of its models work only there, and the recent ones call tools only there.
import { OpenAIResponsesLanguageModel } from "@ai-sdk/openai/internal";
import type { ModelRequest } from "../../pkg/catena";
import type { RequestMode } from "./adapter";
import type { Draft } from "./draft";
import { bearer, type Endpoint } from "./endpoint";
import { Rejection } from "./failure";
import { cacheFields } from "./openai-cache";
import { callSdk, type SdkProvider } from "./sdk";

interface Reply {
  status?: string;
  output?: { content?: { refusal?: string }[] | null }[];
}

export function callResponses(endpoint: Endpoint, request: ModelRequest, mode: RequestMode, draft: Draft) {
  const settings = { provider: "openai.responses", url: () => `${endpoint.url}/responses` };
  const provider: SdkProvider = {
    model: (transport) =>
      new OpenAIResponsesLanguageModel(endpoint.model, {
        ...settings,
        headers: () => bearer(endpoint),
        fetch: transport,
      }),
    options: { openai: { store: false } },
    edit(body) {
      const { fields, mark } = cacheFields(request, mode);
      Object.assign(body, fields, { reasoning: request.effort && { effort: request.effort } });
      const [first] = body.input as { content: unknown }[];
      if (mark && first && request.system) first.content = [{ type: "input_text", text: first.content, ...mark }];
      // Strict is this API's default, and would make every optional argument required.
      for (const tool of (body.tools ?? []) as { strict?: boolean }[]) tool.strict = false;
    },
    inspect(event) {
      const reply = (event as { response?: Reply }).response ?? (event as Reply);
      const rejection = Rejection.within(reply);
      if (rejection) throw rejection;
      // The API gives a reason only for a reply that is incomplete.
      if (reply.status === "completed") draft.finish = "stop";
      draft.refused ??= reply.output?.flatMap((item) => item.content ?? []).find((part) => part.refusal)?.refusal;
    },
  };
  return callSdk(provider, endpoint, request, mode, draft);
}
