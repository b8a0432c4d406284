import type { Strings } from "..";
import { number } from "../format";

export function review(): Strings["review"] {
  return {
    title: "Revisión",
    empty: "No hay nada pendiente de revisión.",
    takeaways: "Ideas clave",
    warnings: "Conviene mirar",
    noChanges: "Esta fuente solo cambia su propia página.",
    kinds: { created: "Página nueva", updated: "Modificada", deleted: "Eliminada" },
    lead: "Introducción",
    required: "Perdió su fuente, así que no puede quedarse",
    acceptAll: "Aceptar todo",
    acceptSome: (accepted, total) => `Aceptar ${number(accepted)} de ${number(total)}`,
    reject: "Rechazar",
    retry: "Reintentar…",
    retryTitle: "Reintentar con una indicación",
    noteLabel: "¿Qué debería hacer el modelo de otra manera?",
    noteHelp: "El modelo recibe tu indicación y hace otra propuesta. No se escribe nada hasta que aceptes una.",
  };
}

export function history(): Strings["history"] {
  return {
    title: "Historial",
    empty: "Aún no hay nada que deshacer. Aquí aparece cada operación que modifica la wiki.",
    undo: "Deshacer",
    undone: "Deshecha",
    confirm: (title) => `¿Deshacer “${title}”?`,
    refused: "No se pudo deshacer",
    will: { created: "Restaurar", updated: "Revertir", deleted: "Eliminar" },
  };
}
