import type { Strings } from "..";
import { count, number } from "../format";

export function search(): Strings["search"] {
  return {
    command: "Buscar en la bóveda",
    placeholder: "Busca o haz una pregunta…",
    help: 'Escribe palabras, "una frase", -palabra, tag:, type: o folder:',
    nothing: "Ninguna nota coincide.",
    instructions: [
      { command: "↑↓", purpose: "para navegar" },
      { command: "↵", purpose: "para abrir" },
      { command: "ctrl/⌘ ↵", purpose: "para abrir en una pestaña nueva" },
      { command: "esc", purpose: "para cerrar" },
    ],
    via: (note) => `vía ${note}`,
    indexing: (percent) => `Indexando: ${percent} %…`,
    refining: "Consultando al modelo…",
    heading: "Búsqueda",
    off: "Desactivada",
    meaning: "Búsqueda por significado",
    meaningHelp: "Encuentra también notas que usan otras palabras. Tus notas y búsquedas se envían a este proveedor.",
    model: "Modelo de embeddings",
    modelHelp: "Si lo cambias, se recalculan los embeddings de todas las notas.",
    folders: "Carpetas incluidas",
    foldersHelp: "Una por línea. Déjalo vacío para enviar todas las notas de la bóveda.",
    embed: "Embeddings",
    embedHelp: "Se actualizan solos cuando editas. Solo se envían los pasajes nuevos.",
    embedAction: "Actualizar ahora",
    embedding: (done, total) => `${number(done)} de ${count(total, "nota", "notas")}…`,
    embedded: (passages) => `Al día: ${count(passages, "pasaje nuevo", "pasajes nuevos")}.`,
    rerank: "Reordenar con el modelo",
    rerankHelp:
      "Cuando dejas de escribir, el modelo que compila lee los mejores resultados y los reordena. Hace una llamada cada vez.",
  };
}
