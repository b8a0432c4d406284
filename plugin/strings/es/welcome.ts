import type { Strings } from "..";
import { count } from "../format";

export function welcome(): Strings["welcome"] {
  return {
    title: "Primeros pasos",
    heading: "Descubre Catena Wiki",
    intro:
      "Convierte tus fuentes en una wiki enlazada donde cada frase muestra las palabras de las que salió. Tus fuentes nunca se modifican, y lo que escribe se puede deshacer.",

    model: "Elige quién escribe las páginas",
    looking: "Buscando Ollama y LM Studio en este equipo…",
    noneFound: "Ni Ollama ni LM Studio responden en este equipo.",
    noModels: (server) => `${server} está en marcha, pero aún no tiene modelos. Descarga uno allí.`,
    lookAgain: "Volver a buscar",
    local: (server) => `${server} en este equipo`,
    localHelp: (models) =>
      `Encontrado, con ${count(models, "modelo", "modelos")}. Los más grandes escriben mejores páginas.`,
    hosted: "Un proveedor, con tu clave",
    hostedHelp: "Anthropic, OpenAI, Google, OpenRouter o un servidor propio.",
    builtin: "El redactor integrado",
    builtinHelp: "Sin modelo de lenguaje. Copia frases clave, y un modelo puede mejorar sus borradores después.",
    keySaved: "Hay una clave guardada",
    inCloud: (model) => `${model} (en la nube de Ollama)`,

    sent: "Qué se envía y adónde",
    sentNothing: "No se envía nada a ningún sitio.",
    sentUndecided: "No se envía nada hasta que elijas un modelo y compiles o preguntes.",
    sentTo: (place) =>
      `Las fuentes que compilas, las páginas de la wiki a las que afectan y tus preguntas se envían a ${place}.`,
    placeLocal: (address) => `un servidor de este dispositivo, en ${address}`,
    placeCloud: "la nube de Ollama, donde se ejecuta este modelo",
    sentOthers: "En los ajustes hay otros modelos, que también reciben tu texto.",
    sentNoMore: "No hay cuenta ni telemetría. Una página web solo se descarga cuando añades su dirección.",

    sources: "Compila tu primera fuente",
    needsModel: "Antes, termina de elegir un modelo.",
    adoptable: (pages) =>
      `Esta bóveda parece contener una wiki de ${count(pages, "página", "páginas")}. Adóptala para ampliarla: ninguno de sus archivos cambia.`,
    adopt: "Adoptarla…",
    clippings: (notes, folder) => `La carpeta “${folder}” contiene ${count(notes, "nota", "notas")}.`,
    useFolder: "Usarla como carpeta de fuentes",
    empty:
      "Esta bóveda está vacía. Prueba con cinco fuentes breves, en inglés, sobre una isla inventada. Dos de ellas discrepan.",
    addExamples: "Añadir las fuentes de ejemplo",
    waiting: (sources, folder) =>
      `Hay ${count(sources, "fuente pendiente", "fuentes pendientes")} en la carpeta “${folder}”.`,
    noSources: (folder) => `Pon fuentes en la carpeta “${folder}”, o empieza con cualquier nota.`,
    compileFirst: (name) => `Compilar “${name}”`,
    compileAll: "Compilarlas todas…",
    chooseNote: "Elegir una nota…",
    noteToCompile: "Nota que compilar…",
    addSource: "Añadir una web o un archivo…",

    pages: "Lee tu wiki",
    pagesHelp: "Pasa el cursor por una nota al pie para ver las palabras de la fuente.",
    pagesLater: "Sus páginas aparecerán aquí.",
  };
}
