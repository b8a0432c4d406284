// The settings of search by meaning and of reranking. Both are off until someone turns them on.
import type { Setting, SettingDefinition, SettingDefinitionGroup } from "obsidian";
import type { ModelChoice, Provider } from "../../pkg/catena";
import type { Catena } from "../catena";
import { isProvider } from "../model/providers";
import type { Fields } from "../settings/fields";
import { providerOptions, providerRows } from "../settings/provider-rows";
import { switchProvider } from "../settings/switch-provider";
import { t } from "../strings";
import { failureText } from "../strings/from-core";

/** The providers that have embedding models, each with the usual one. */
const USUAL_MODELS: Partial<Record<Provider, string>> = {
  openai: "text-embedding-3-small",
  google: "gemini-embedding-001",
  openrouter: "openai/text-embedding-3-small",
  ollama: "embeddinggemma",
  compatible: "",
};

export function searchGroup(catena: Catena, fields: Fields, redraw: () => void): SettingDefinitionGroup {
  const { settings } = catena;
  const { embedding } = settings.current;
  const options = { "": t.search.off, ...providerOptions((name) => name in USUAL_MODELS) };
  const provider = fields.bind(
    { name: t.search.meaning, desc: t.search.meaningHelp },
    { type: "dropdown", key: "embedding.provider", options },
    {
      get: () => settings.current.embedding?.provider ?? "",
      async set(name: string) {
        const { model } = settings.current;
        // An address carries over only within one provider, whose key it gets.
        const base_url = model?.provider === name ? model.base_url : undefined;
        await switchProvider(
          catena,
          "embedding",
          isProvider(name) ? { provider: name, name: USUAL_MODELS[name], base_url } : null,
        );
        redraw();
      },
    },
  );
  const rerank = fields.bind(
    { name: t.search.rerank, desc: t.search.rerankHelp },
    { type: "toggle", key: "rerank" },
    { get: () => settings.current.rerank, set: (on: boolean) => settings.update({ rerank: on }) },
  );
  const rows = embedding && isProvider(embedding.provider) ? embeddingRows(catena, fields, embedding) : [];
  return { type: "group", heading: t.search.heading, items: [provider, ...rows, rerank] };
}

function embeddingRows(catena: Catena, fields: Fields, chosen: ModelChoice): SettingDefinition[] {
  const { settings } = catena;
  const { rows, choice, save } = providerRows(settings, fields, "embedding", chosen);
  return [
    ...rows,
    fields.bind(
      { name: t.search.model, desc: t.search.modelHelp },
      { type: "text", key: "embedding.name" },
      { get: () => choice().name ?? "", set: (name: string) => save({ name: name.trim() }) },
    ),
    fields.bind(
      { name: t.search.folders, desc: t.search.foldersHelp },
      { type: "textarea", key: "embedding_folders" },
      {
        get: () => settings.current.embedding_folders?.join("\n") ?? "",
        set: (text: string) =>
          settings.update({
            embedding_folders: text
              .split("\n")
              .map((line) => line.trim().normalize())
              .filter(Boolean),
          }),
      },
    ),
    { name: t.search.embed, desc: t.search.embedHelp, render: (setting) => renderEmbedding(catena, setting) },
  ];
}

function renderEmbedding({ core }: Catena, setting: Setting): void {
  let running: AbortController | undefined;
  setting.addButton((button) =>
    button.setButtonText(t.search.embedAction).onClick(async () => {
      if (running) return running.abort();
      running = new AbortController();
      button.setButtonText(t.common.cancel);
      const outcome = await core
        .call(
          "embed",
          {},
          {
            signal: running.signal,
            onProgress: ({ done, total }) => void setting.setDesc(t.search.embedding(done, total)),
          },
        )
        .then(
          ({ passages }) => t.search.embedded(passages),
          (thrown: unknown) => failureText(thrown),
        );
      running = undefined;
      setting.setDesc(outcome);
      button.setButtonText(t.search.embedAction);
    }),
  );
}
