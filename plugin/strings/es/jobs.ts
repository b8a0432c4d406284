import type { Strings } from "..";
import { count, money, number, plural } from "../format";

export function jobs(): Strings["jobs"] {
  return {
    compile: (name) => `Compilar ${name}`,
    compileTopic: (topic) => `Compilar las fuentes sobre ${topic}`,
    compileArrivals: "Compilar las fuentes recién llegadas",
    resume: "Reanudar el lote",
    discard: "Descartar el lote",
    retract: (name) => `Retirar ${name}`,
    resolve: (topic) => `Resolver “${topic}”`,
    correct: (name) => `Corregir ${name}`,
    start: "Iniciar Catena Wiki",
    recovered: "Revertir una operación interrumpida",
    undo: "Deshacer",
    starting: "Iniciando…",
    pause: "Pausar",
    goOn: "Reanudar",
    paused: "En pausa. Las llamadas ya enviadas se completarán.",
    retrying: "El proveedor no respondió. Reintentando…",
    cancelling: "Cancelando…",
    awaitsReview: "Esperando tu revisión.",
    review: "Revisar",
    position: (done, total) => `${number(done)} de ${number(total)}`,
    queued: (title) => `En cola: ${title}`,
    interrupted: (sources) => `Un lote se detuvo con ${count(sources, "fuente pendiente", "fuentes pendientes")}.`,
  };
}

export function summary(): Strings["summary"] {
  return {
    nothing: "No hubo cambios.",
    files: (kind, files, isFirst) => {
      const done = { created: "creado", updated: "actualizado", deleted: "eliminado" }[kind];
      return `${isFirst ? count(files, "archivo", "archivos") : number(files)} ${plural(files, done, `${done}s`)}`;
    },
    usage: (calls, input, output, cost) =>
      `${count(calls, "llamada", "llamadas")}, ${number(input)} tokens de entrada, ${number(output)} de salida` +
      (typeof cost === "number" ? `, costo ${money(cost)}.` : "."),
    failed: (sources) => `${count(sources, "fuente falló", "fuentes fallaron")}.`,
    remarks: (remarks) => `${count(remarks, "observación", "observaciones")} por leer.`,
    remarked: (sources) => `Observaciones sobre ${count(sources, "fuente", "fuentes")}`,
    outcomes: {
      unchanged: "Esta fuente no ha cambiado desde que se compiló.",
      duplicate: "Esta fuente repite otra.",
      rejected: "Rechazaste los cambios.",
      draft: "Es un borrador, hecho sin modelo de lenguaje.",
      partial: "Parte de esta fuente quedó fuera.",
    },
    details: "Detalles",
    dismiss: "Cerrar",
    undone: (title) => `Deshacer: ${title}`,
    noIndex: "Aún no hay índice. Compila primero una fuente.",
  };
}
