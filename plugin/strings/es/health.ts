import type { Strings } from "..";
import { count, list, number } from "../format";

export function health(): Strings["health"] {
  return {
    title: "Salud de la wiki",
    open: "Comprobar la salud de la wiki",
    deep: "Analizar a fondo con el modelo",
    deepButton: "Analizar a fondo",
    deepDone: (findings) => `Análisis a fondo terminado: ${count(findings, "hallazgo", "hallazgos")} en total`,
    fixAll: "Aplicar los arreglos seguros",
    fixCount: (safe) => `Aplicar ${count(safe, "arreglo seguro", "arreglos seguros")}`,
    fixGroup: (fixes) => `Revisar ${count(fixes, "arreglo", "arreglos")}`,
    review: "Revisar arreglo",
    counts: (errors, warnings, notes, pages) =>
      `${count(errors, "error", "errores")}, ${count(warnings, "aviso", "avisos")} y ${count(notes, "sugerencia", "sugerencias")} en ${count(pages, "página", "páginas")}.`,
    clean: (pages) => `Todo en orden en ${count(pages, "página", "páginas")}.`,
    empty: "Aún no hay páginas que comprobar. Compila primero una fuente.",
    notAdopted: "Esta wiki aún no tiene esquema. Adóptala para compilar en ella y decidir cuánto importa cada regla.",
    severities: { error: "Error", warning: "Aviso", info: "Sugerencia" },
    next: { compile: "Compilar", retract: "Retirar", create: "Crear la página", split: "Dividir", resolve: "Resolver" },
    safe: "Arreglo seguro",
    guess: "Suposición",
    dismiss: "Descartar",
    dismissed: "Descartados",
    restore: "Restaurar",
    apply: "Aplicar",
    will: { created: "Crear", updated: "Modificar", deleted: "Eliminar" },
    undoable: "Puedes deshacerlo desde el historial.",
    schedule: "Análisis a fondo periódico",
    scheduleHelp: "En este dispositivo, con Obsidian abierto. Solo lee lo que cambió, y requiere un límite de gasto.",
    intervals: { "0": "Nunca", "1": "Cada día", "7": "Cada semana", "30": "Cada mes" },
  };
}

export function adoption(): Strings["adoption"] {
  return {
    command: "Adoptar una wiki existente",
    action: "Adoptar",
    coverAll: "Adoptar y omitirlas",
    already: (schema) => `No hace falta adoptar esta wiki. Su esquema es ${schema}.`,
    explanation: (schema) => `Al adoptarla se escribe ${schema}, que describe la wiki. Ningún otro archivo cambia.`,
    layout: "Estructura",
    pages: "Páginas",
    pagesIn: (pages, folders) =>
      `${number(pages)} en ${list(folders.map((folder) => folder || "la raíz de la bóveda"))}`,
    types: "Tipos",
    language: "Idioma",
    sources: "Fuentes",
    covered: (covered, folder) => `${count(covered, "cubierta", "cubiertas")}; las nuevas van en ${folder}`,
    index: "Índice",
    log: "Registro",
    uncovered: (sources) =>
      `La próxima compilación incluiría ${count(sources, "fuente", "fuentes")} que ninguna página menciona.`,
  };
}

export function pages(): Strings["pages"] {
  return {
    rename: "Renombrar esta página",
    merge: "Fusionar esta página con otra",
    split: "Separar una sección de esta página",
    create: "Crear una página a partir de las fuentes",
    rebuild: "Reconstruir esta página con citas",
    name: "Nombre",
    preview: "Vista previa",
    renameHelp: "Los enlaces a la página se actualizan, y el nombre anterior queda como alias.",
    splitHelp: "La sección pasa a una página con este nombre, y en su lugar queda un enlace.",
    createHelp: "La página se escribe con lo que las fuentes de la wiki dicen de este tema.",
    mergeInto: "Fusionar con…",
    section: "Sección que separar…",
    noSections: "Esta página no tiene secciones.",
  };
}
