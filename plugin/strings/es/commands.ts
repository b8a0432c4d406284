import type { Strings } from "..";

export function commands(): Strings["commands"] {
  return {
    ribbon: "Compilar la nota actual en la wiki",
    setUp: "Preparar la wiki",
    compileNote: "Compilar la nota actual",
    compileFile: "Compilar en la wiki",
    compileAll: "Compilar todas las fuentes nuevas",
    compileTopic: "Compilar las fuentes sobre un tema",
    upgrade: "Mejorar los borradores",
    retract: "Retirar la fuente actual",
    retractFile: "Retirar de la wiki",
    showFed: "Mostrar las páginas que usan esta fuente",
    notCompiled: "Esta nota no se ha compilado, así que ninguna página la usa.",
    rebuildIndex: "Reconstruir el índice",
    openIndex: "Abrir el índice",
    browse: "Explorar las páginas en una tabla",
    noBase: (path) => `No existe ${path}. Se crea con cada wiki nueva, pero no se repone si se elimina.`,
    openHome: "Abrir la vista de inicio",
    undo: "Deshacer la última operación",
    history: "Mostrar el historial",
  };
}
