import type { Strings } from "..";
import { count, number, plural } from "../format";

export function states(): Strings["states"] {
  return {
    new: "Nueva",
    changed: "Modificada",
    renamed: "Renombrada",
    missing: "Ausente",
    duplicate: "Duplicada",
    unreadable: "Ilegible",
    compiled: "Compilada",
    draft: "Borrador",
    partial: "Parcial",
    retracted: "Retirada",
    covered: "Cubierta",
    unchanged: "Sin cambios",
    rejected: "Rechazada",
    skipped: "Omitida",
    queued: "Sin empezar",
    failed: "Fallida",
  };
}

export function kinds(): Strings["kinds"] {
  return {
    created: "Creado",
    updated: "Actualizado",
    deleted: "Eliminado",
  };
}

export function common(): Strings["common"] {
  return {
    cancel: "Cancelar",
    loading: "Leyendo la bóveda…",
    tryAgain: "Reintentar",
    openSettings: "Abrir los ajustes",
    showMore: (left) => `Mostrar más (${plural(left, "queda", "quedan")} ${number(left)})`,
    added: "Añadido:",
    removed: "Quitado:",
    undated: "Sin fecha",
    close: "Cerrar",
    caveat: "Una cita muestra de dónde salió una frase, no que la frase se deduzca de ella.",
    files: (files) => count(files, "archivo", "archivos"),
  };
}

export function errors(): Strings["errors"] {
  return {
    crashed: (reason) =>
      `El núcleo se detuvo de forma inesperada (${reason}). Ya se reinició y nada quedó a medio escribir. Vuelve a intentarlo y, si se repite, informa del error.`,
    damagedSettings: (path) =>
      `${path} no es un objeto JSON. Corrígelo, o elimínalo para volver a los valores predeterminados.`,
    outsideVault: (path) => `${path} no es una ruta de la bóveda.`,
    cannotRead: (path, reason) => `No se puede leer ${path} (${reason}). Comprueba sus permisos.`,
    cannotWrite: (path, reason) =>
      `No se puede escribir ${path} (${reason}). Comprueba el espacio libre del disco y los permisos de la carpeta.`,
  };
}
