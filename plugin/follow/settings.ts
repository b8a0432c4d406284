// The settings of following and of research. Research is off until a service is chosen.
import type { SettingDefinition, SettingDefinitionGroup } from "obsidian";
import type { SearchService, ServiceKey, WebSearch } from "../../pkg/catena";
import type { Catena } from "../catena";
import { validate, type Fields } from "../settings/fields";
import { t } from "../strings";

const SERVICES: Record<SearchService, string> = { searxng: "SearXNG", tavily: "Tavily" };
/** What was set for each service before another was picked. One's address must never get the other's key. */
const earlier = new Map<string, WebSearch>();

export function followGroup({ settings }: Catena, fields: Fields, redraw: () => void): SettingDefinitionGroup {
  const chosen = () => settings.current.web_search;
  const secret = (name: string, desc: string, service: ServiceKey): SettingDefinition =>
    fields.bind(
      { name, desc },
      { type: "secret", key: `${service}.secret` },
      {
        get: () => settings.current.secrets?.[service] ?? "",
        set: (secret: string | null) => settings.linkSecret(service, secret),
      },
    );
  const service = fields.bind(
    { name: t.research.service, desc: t.research.serviceHelp },
    { type: "dropdown", key: "web_search.service", options: { "": t.research.off, ...SERVICES } },
    {
      get: () => chosen()?.service ?? "",
      async set(service: SearchService | "") {
        const before = chosen();
        if (before) earlier.set(before.service, before);
        await settings.update({ web_search: service ? (earlier.get(service) ?? { service }) : null });
        redraw();
      },
    },
  );
  const address = fields.bind(
    { name: t.settings.baseUrl, desc: t.research.addressHelp },
    { type: "text", key: "web_search.base_url", validate: validate.url },
    {
      get: () => chosen()?.base_url ?? "",
      set: (url: string) => settings.update({ web_search: { service: "searxng", base_url: url.trim() || undefined } }),
    },
  );
  const rows = { searxng: address, tavily: secret(t.settings.key, t.settings.keyHelp, "tavily") };
  const current = chosen();
  const own = current && rows[current.service];
  return {
    type: "group",
    heading: t.follow.settings,
    items: [secret(t.follow.notionKey, t.follow.notionKeyHelp, "notion"), service, ...(own ? [own] : [])],
  };
}
