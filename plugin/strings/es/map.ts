import type { Strings } from "..";
import { count, list, number } from "../format";

export function map(): Strings["map"] {
  return {
    title: "Mapa de la wiki",
    open: "Abrir el mapa",
    report: "Escribir el informe del grafo",
    empty: "Aún no hay páginas para el mapa. Compila primero una fuente.",
    noWebGl: "El mapa no se puede dibujar sin aceleración gráfica. Todo su contenido está en esta lista.",
    from: "Buscar una página",
    to: "Camino hasta…",
    show: "Mostrar",
    whole: "Mapa completo",
    inferredEdges: "Conexiones inferidas",
    counts: (pages, links, inferred) =>
      `${count(pages, "página", "páginas")}, ${count(links, "enlace escrito", "enlaces escritos")} y ${count(inferred, "conexión inferida", "conexiones inferidas")}.`,
    help: "Las conexiones inferidas se ven tenues. Haz clic en una página para ver sus vecinas, y doble clic para abrirla.",
    largeHelp:
      "Cada disco es una comunidad. Haz clic en una página para ver sus conexiones, y doble clic para abrirla.",
    communities: "Comunidades",
    hubs: "Páginas centrales",
    bridges: "Puentes",
    surprises: "Conexiones inesperadas",
    relations: "Relaciones explícitas",
    gaps: "Preguntas que vale la pena hacer",
    pages: (pages) => count(pages, "página", "páginas"),
    links: (links) => count(links, "enlace", "enlaces"),
    joins: (labels) => `Une ${list(labels.map((label) => `“${label}”`))}`,
    relation: (subject, name, object) => `${subject} ${name} ${object}`,
    kinds: { link: "Enlace escrito", mention: "Inferida de una mención", shared_passage: "Inferida de una cita común" },
    inferred: "Inferida",
    why: "¿Por qué?",
    alone: "Nada conecta esta página con otra.",
    path: (from, to) => `De ${from} a ${to}`,
    noPath: "Nada conecta estas dos páginas.",
    line: (line) => `Línea ${number(line)}`,
    back: "Volver a la vista general",
  };
}

export function exporting(): Strings["exports"] {
  return {
    commands: {
      site: "Exportar la wiki como página web",
      okf: "Exportar un paquete Open Knowledge Format",
      pack: "Exportar un dosier temático",
      training: "Exportar datos de ajuste fino",
      graphml: "Exportar el grafo como GraphML",
    },
    about: {
      site: "Un solo archivo con todas las páginas, la búsqueda y el mapa. Funciona sin conexión.",
      okf: "Un archivo zip de Markdown simple con enlaces, procedencia y citas, para otras herramientas.",
      pack: "Las páginas sobre un tema en una sola nota, para dárselas a otro asistente.",
      training:
        "Ejemplos de chat hechos con frases citadas y sin discrepancias. Se reserva una décima parte de las páginas.",
      graphml: "Páginas, conexiones y comunidades, para herramientas de grafos.",
    },
    topic: "Tema",
    budget: "Tamaño máximo",
    tokens: (tokens) => count(tokens, "token", "tokens"),
    withSources: "Incluir las fuentes citadas",
    withQuotes: "Incluir las citas",
    archives: { okf: "Paquete de la wiki", training: "Datos de ajuste fino" },
    action: "Exportar",
    working: "Exportando…",
    done: (pages) => `${count(pages, "página exportada", "páginas exportadas")} a`,
  };
}
