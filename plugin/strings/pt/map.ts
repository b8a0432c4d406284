import type { Strings } from "..";
import { count, list, number } from "../format";

export function map(): Strings["map"] {
  return {
    title: "Mapa da wiki",
    open: "Abrir o mapa",
    report: "Escrever o relatório do grafo",
    empty: "Ainda não há páginas para mapear. Compile primeiro uma fonte.",
    noWebGl: "Não é possível desenhar o mapa sem aceleração gráfica. Todo o conteúdo dele está nesta lista.",
    from: "Procurar uma página",
    to: "Caminho até…",
    show: "Mostrar",
    whole: "Mapa inteiro",
    inferredEdges: "Conexões inferidas",
    counts: (pages, links, inferred) =>
      `${count(pages, "página", "páginas")}, ${count(links, "link escrito", "links escritos")} e ${count(inferred, "conexão inferida", "conexões inferidas")}.`,
    help: "As conexões inferidas são mais tênues. Clique em uma página para ver as vizinhas, e duas vezes para abri-la.",
    largeHelp: "Cada disco é uma comunidade. Clique em uma página para ver as conexões, e duas vezes para abri-la.",
    communities: "Comunidades",
    hubs: "Páginas centrais",
    bridges: "Pontes",
    surprises: "Conexões inesperadas",
    relations: "Relações explícitas",
    gaps: "Perguntas que vale a pena fazer",
    pages: (pages) => count(pages, "página", "páginas"),
    links: (links) => count(links, "link", "links"),
    joins: (labels) => `Une ${list(labels.map((label) => `“${label}”`))}`,
    relation: (subject, name, object) => `${subject} ${name} ${object}`,
    kinds: {
      link: "Link escrito",
      mention: "Inferida de uma menção",
      shared_passage: "Inferida de uma citação em comum",
    },
    inferred: "Inferida",
    why: "Por quê?",
    alone: "Nada liga esta página a outra.",
    path: (from, to) => `De ${from} até ${to}`,
    noPath: "Nada liga estas duas páginas.",
    line: (line) => `Linha ${number(line)}`,
    back: "Voltar à visão geral",
  };
}

export function exporting(): Strings["exports"] {
  return {
    commands: {
      site: "Exportar a wiki como página web",
      okf: "Exportar um pacote Open Knowledge Format",
      pack: "Exportar um dossiê temático",
      training: "Exportar dados de ajuste fino",
      graphml: "Exportar o grafo como GraphML",
    },
    about: {
      site: "Um só arquivo com todas as páginas, a pesquisa e o mapa. Funciona offline.",
      okf: "Um arquivo zip de Markdown simples com links, proveniência e citações, para outras ferramentas.",
      pack: "As páginas sobre um tema em uma só nota, para entregar a outro assistente.",
      training: "Exemplos de chat feitos de frases citadas e sem divergências. Um décimo das páginas fica reservado.",
      graphml: "Páginas, conexões e comunidades, para ferramentas de grafos.",
    },
    topic: "Tema",
    budget: "Tamanho máximo",
    tokens: (tokens) => count(tokens, "token", "tokens"),
    withSources: "Incluir as fontes citadas",
    withQuotes: "Incluir as citações",
    archives: { okf: "Pacote da wiki", training: "Dados de ajuste fino" },
    action: "Exportar",
    working: "Exportando…",
    done: (pages) => `${count(pages, "página exportada", "páginas exportadas")} para`,
  };
}
