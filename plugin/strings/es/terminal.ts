import type { Strings } from "..";
import { number } from "../format";

export function terminal(): Strings["terminal"] {
  return {
    status: "Mostrar las fuentes que requieren atención",
    compile: "Compilar un archivo o una carpeta o, si no se indica, lo nuevo y lo modificado",
    retract: "Retirar una fuente de la wiki",
    search: "Buscar en las notas",
    ask: "Responder una pregunta con la wiki, con citas",
    lint: "Enumerar los problemas de la wiki",
    undo: "Deshacer la última operación",
    path: "Una ruta desde la raíz de la bóveda",
    query: "Palabras que buscar",
    limit: "Cuántos resultados (predeterminado: 10)",
    question: "La pregunta",
    dryRun: "Mostrar qué cambiaría, sin escribir nada",
    json: "Mostrar el resultado como JSON",
    needs: (flag) => `Indica ${flag}=<valor>.`,
    unknown: (flag, known) => `Este comando no tiene la opción ${flag}. Admite: ${known.join(", ")}.`,
    notWhole: (flag) => `${flag} requiere un número entero, 1 o mayor.`,
    pages: (pages, sources) => `Páginas: ${number(pages)}. Fuentes: ${number(sources)}.`,
    nothing: "Nada que informar.",
    notWritten: "No se escribió nada.",
  };
}
