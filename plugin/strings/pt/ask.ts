import type { Strings } from "..";
import { count, money, number, plural } from "../format";

export function ask(): Strings["ask"] {
  return {
    title: "Perguntar à wiki",
    intro: "Pergunte sobre as suas fontes. Cada frase da resposta mostra as palavras em que se apoia.",
    /** The verbs must be ones that src/memory/request.rs knows. */
    memoryHint: "Comece com “Lembre” ou “Esqueça” para guardar ou apagar uma preferência.",
    question: "Sua pergunta",
    followUp: "Faça outra pergunta",
    send: "Enviar",
    stop: "Parar",
    stopped: "Resposta interrompida.",
    clear: "Novo chat",
    allNotes: "Todas as notas",
    allNotesHelp: "Lê também as notas que não são fontes. Os trechos delas são enviados ao modelo.",
    searching: "Pesquisando",
    unchecked: "Ainda sem verificação",
    quotes: "Os trechos mais próximos, tal como estão.",
    notFound: "A resposta não está no cofre.",
    empty: "Ainda não há o que consultar: o cofre não tem fontes nem páginas.",
    lookFor: (wanted) => `O que procurar: ${wanted}`,
    elsewhere: "Estas notas correspondem, mas não são fontes. Ative “Todas as notas” para lê-las.",
    citation: (position, title) => `Citação ${number(position)}: ${title}`,
    quoted: (quotes) => count(quotes, "citação", "citações"),
    disagree: (topic) => `As fontes divergem: ${topic}`,
    settled: (topic) => `Você já resolveu: ${topic}`,
    stale: "está desatualizada, porque a fonte mudou ou desapareceu:",
    leftOut: (sentences) => `${count(sentences, "frase não passou", "frases não passaram")} na verificação`,
    gap: (passages) =>
      `Nenhuma página contém ${plural(passages, "um trecho necessário", `${number(passages)} trechos necessários`)} de`,
    uncompiled: "A wiki ainda não tem esta informação de",
    add: (page) => `Adicionar a ${page}`,
    compile: "Compilar",
    read: (passages, { input_tokens: input, output_tokens: output, cost }) =>
      `${count(passages, "trecho lido", "trechos lidos")} · ${count(input + output, "token", "tokens")}${cost ? ` · custo ${money(cost)}` : ""}`,
    spent: (model, { calls, input_tokens: input, output_tokens: output }) =>
      `${model}: ${count(calls, "chamada", "chamadas")}, ${count(input, "token", "tokens")} de entrada e ${number(output)} de saída`,
    pages: "Páginas",
    sources: "Fontes",
    searched: (searches) => `Pesquisado: ${searches.join("; ")}`,
    steered: (entries) => `Da memória: ${entries.join(" · ")}`,
    save: "Salvar como página",
    saveAction: "Salvar",
    saved: "Salva como",
    pageName: "Nome",
    form: "Formato",
    forms: {
      article: "Artigo",
      table: "Tabela comparativa",
      timeline: "Linha do tempo",
      chart: "Diagrama Mermaid",
      slides: "Slides Marp",
      canvas: "Canvas",
    },
    model: "Modelo para perguntas",
    sameModel: "O mesmo que compila",
    modelHelp: "Responder é mais fácil do que compilar, por isso um modelo mais barato costuma bastar.",

    memory: {
      remember: "Lembrar uma preferência ou uma decisão",
      what: "O que lembrar",
      help: "Orienta as respostas e a compilação, e nunca é citado. Se contradisser outro item, fica no lugar dele.",
      action: "Lembrar",
      forget: "Esquecer algo da memória",
      forgetAction: "Esquecer",
      pick: "Item",
      none: "A memória está vazia.",
      confirm: "Esquecer isto?",
      final: "Também sai dos caches e do histórico, por isso não é possível desfazer.",
      remembered: (text, replaced) =>
        `Guardado na memória: ${text}${replaced.map((old) => ` No lugar de: ${old}`).join("")}`,
      forgotten: "Esquecido.",
    },

    evaluation: {
      title: "Avaliar a wiki em relação à pesquisa simples",
      help: "As mesmas perguntas são respondidas com a wiki, com as fontes e com ambas. Cada uma usa até nove chamadas ao modelo.",
      questions: "Perguntas",
      written: "Escritas pelo modelo a partir das minhas fontes",
      count: "Quantas, no máximo",
      action: "Avaliar",
    },
  };
}
