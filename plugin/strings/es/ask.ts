import type { Strings } from "..";
import { count, money, number, plural } from "../format";

export function ask(): Strings["ask"] {
  return {
    title: "Preguntar a la wiki",
    intro: "Pregunta sobre tus fuentes. Cada frase de la respuesta muestra las palabras en que se apoya.",
    /** The verbs must be ones that src/memory/request.rs knows. */
    memoryHint: "Empieza con “Recuerda” u “Olvida” para guardar o borrar una preferencia.",
    question: "Tu pregunta",
    followUp: "Haz otra pregunta",
    send: "Enviar",
    stop: "Detener",
    stopped: "Respuesta detenida.",
    clear: "Nuevo chat",
    allNotes: "Todas las notas",
    allNotesHelp: "Lee también las notas que no son fuentes. Sus pasajes se envían al modelo.",
    searching: "Buscando",
    unchecked: "Aún sin comprobar",
    quotes: "Los pasajes más afines, tal cual.",
    notFound: "La respuesta no está en la bóveda.",
    empty: "Aún no hay nada que consultar: la bóveda no tiene fuentes ni páginas.",
    lookFor: (wanted) => `Qué buscar: ${wanted}`,
    elsewhere: "Estas notas coinciden, pero no son fuentes. Activa “Todas las notas” para leerlas.",
    citation: (position, title) => `Cita ${number(position)}: ${title}`,
    quoted: (quotes) => count(quotes, "cita", "citas"),
    disagree: (topic) => `Las fuentes discrepan: ${topic}`,
    settled: (topic) => `Ya lo resolviste: ${topic}`,
    stale: "está desactualizada, porque su fuente cambió o ya no está:",
    leftOut: (sentences) => `${count(sentences, "frase no pasó", "frases no pasaron")} la comprobación`,
    gap: (passages) =>
      `Ninguna página recoge ${plural(passages, "un pasaje necesario", `${number(passages)} pasajes necesarios`)} de`,
    uncompiled: "La wiki aún no recoge esto de",
    add: (page) => `Añadir a ${page}`,
    compile: "Compilarla",
    read: (passages, { input_tokens: input, output_tokens: output, cost }) =>
      `${count(passages, "pasaje leído", "pasajes leídos")} · ${count(input + output, "token", "tokens")}${cost ? ` · costo ${money(cost)}` : ""}`,
    spent: (model, { calls, input_tokens: input, output_tokens: output }) =>
      `${model}: ${count(calls, "llamada", "llamadas")}, ${count(input, "token", "tokens")} de entrada y ${number(output)} de salida`,
    pages: "Páginas",
    sources: "Fuentes",
    searched: (searches) => `Se buscó: ${searches.join("; ")}`,
    steered: (entries) => `De la memoria: ${entries.join(" · ")}`,
    save: "Guardar como página",
    saveAction: "Guardar",
    saved: "Guardada como",
    pageName: "Nombre",
    form: "Formato",
    forms: {
      article: "Artículo",
      table: "Tabla comparativa",
      timeline: "Cronología",
      chart: "Diagrama de Mermaid",
      slides: "Diapositivas de Marp",
      canvas: "Lienzo",
    },
    model: "Modelo para preguntas",
    sameModel: "El mismo que compila",
    modelHelp: "Responder es más fácil que compilar, así que suele bastar un modelo más barato.",

    memory: {
      remember: "Recordar una preferencia o una decisión",
      what: "Qué recordar",
      help: "Orienta las respuestas y la compilación, y nunca se cita. Si contradice otra entrada, la reemplaza.",
      action: "Recordar",
      forget: "Olvidar algo de la memoria",
      forgetAction: "Olvidar",
      pick: "Entrada",
      none: "La memoria está vacía.",
      confirm: "¿Olvidar esto?",
      final: "También se borra de las cachés y del historial, así que no se puede deshacer.",
      remembered: (text, replaced) =>
        `Guardado en la memoria: ${text}${replaced.map((old) => ` En lugar de: ${old}`).join("")}`,
      forgotten: "Olvidado.",
    },

    evaluation: {
      title: "Evaluar la wiki frente a la búsqueda simple",
      help: "Las mismas preguntas se responden con la wiki, con las fuentes y con ambas. Cada una requiere hasta nueve llamadas al modelo.",
      questions: "Preguntas",
      written: "Escritas por el modelo a partir de mis fuentes",
      count: "Cuántas, como máximo",
      action: "Evaluar",
    },
  };
}
