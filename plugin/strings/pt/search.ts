import type { Strings } from "..";
import { count, number } from "../format";

export function search(): Strings["search"] {
  return {
    command: "Pesquisar no cofre",
    placeholder: "Pesquise ou faça uma pergunta…",
    help: 'Escreva palavras, "uma frase", -palavra, tag:, type: ou folder:',
    nothing: "Nenhuma nota encontrada.",
    instructions: [
      { command: "↑↓", purpose: "para navegar" },
      { command: "↵", purpose: "para abrir" },
      { command: "ctrl/⌘ ↵", purpose: "para abrir em nova aba" },
      { command: "esc", purpose: "para fechar" },
    ],
    via: (note) => `via ${note}`,
    indexing: (percent) => `Indexando: ${percent}%…`,
    refining: "Consultando o modelo…",
    heading: "Pesquisa",
    off: "Desativada",
    meaning: "Pesquisa por significado",
    meaningHelp:
      "Encontra também notas que usam outras palavras. As suas notas e pesquisas são enviadas a este provedor.",
    model: "Modelo de embeddings",
    modelHelp: "Ao trocá-lo, os embeddings de todas as notas são refeitos.",
    folders: "Pastas incluídas",
    foldersHelp: "Uma por linha. Deixe em branco para enviar todas as notas do cofre.",
    embed: "Embeddings",
    embedHelp: "Acompanham as suas edições automaticamente. Só os trechos novos são enviados.",
    embedAction: "Atualizar agora",
    embedding: (done, total) => `${number(done)} de ${count(total, "nota", "notas")}…`,
    embedded: (passages) => `Em dia: ${count(passages, "trecho novo", "trechos novos")}.`,
    rerank: "Reordenar com o modelo",
    rerankHelp:
      "Quando você para de escrever, o modelo que compila lê os melhores resultados e os reordena. É uma chamada a cada vez.",
  };
}
