import type { Strings } from "..";
import { count, money, rounded } from "../format";

export function compile(): Strings["compile"] {
  return {
    noModelTitle: "Elige primero un modelo",
    noModel:
      "Las páginas las escribe un modelo de lenguaje. Sin él, el redactor integrado copia frases clave de tus fuentes y no envía nada. Puedes mejorar sus borradores más adelante.",
    useBuiltin: "Usar el redactor integrado",
    nothingNew: "No hay fuentes nuevas ni modificadas.",
    nothingOnTopic: (topic) => `No hay fuentes por compilar sobre ${topic}.`,
    noDrafts: "No hay borradores que mejorar.",
    upgradeNeedsModel: "Para mejorar los borradores hace falta un modelo de lenguaje. Elige uno en los ajustes.",
    estimateTitle: (sources) => `¿Compilar ${count(sources, "fuente", "fuentes")}?`,
    estimateNote: "Es una estimación. El consumo real queda en el registro.",
    model: "Modelo",
    calls: "Llamadas",
    tokensIn: "Tokens de entrada",
    tokensOut: "Tokens de salida",
    cost: "Costo con tus precios",
    cap: "Límite",
    about: (value) => `aprox. ${rounded(value)}`,
    aboutMoney: (value) => `aprox. ${money(value)}`,
    capTokens: (tokens) => count(tokens, "token", "tokens"),
    capMoney: (value) => `un costo de ${money(value)}`,
    start: "Compilar",
    topicLabel: "Tema",
    topicHelp: "Las fuentes que coincidan se compilan en una carpeta aparte, con su propio índice.",
    topicAction: "Buscar fuentes",
  };
}

export function add(): Strings["add"] {
  return {
    command: "Añadir fuente",
    addresses: "Direcciones, una por línea",
    addressesHelp:
      "Una página web, un PDF, un feed o un hilo de Hacker News. Para buscar en Hacker News, escribe hn: y algunas palabras. Solo se descarga esto, con sus imágenes.",
    full: "Descargar la página completa de cada entrada del feed",
    files: "Archivos",
    filesHelp: "Una exportación de Notion o de X, o cualquier archivo que se pueda compilar.",
    action: "Añadir",
    added: (sources) => count(sources, "fuente añadida", "fuentes añadidas"),
    nothing: "No se añadió nada",
    duplicate: (path) => `Ya está en ${path}.`,
    duplicates: (sources) => `${count(sources, "fuente ya estaba", "fuentes ya estaban")} en la bóveda.`,
    codeCommand: "Compilar un repositorio de código",
    codeLabel: "Carpeta de esta bóveda",
    codeHelp:
      "Se omiten los archivos ignorados, generados y secretos. El resto se copia como notas a la carpeta de fuentes.",
    codeAction: "Continuar",
  };
}

export function retract(): Strings["retract"] {
  return {
    title: (name) => `¿Retirar ${name}?`,
    explanation:
      "Se quita lo que la wiki tomó de esta fuente, y las frases que compartía con otras se reescriben a partir de ellas. La fuente se conserva, y puedes deshacerlo.",
    pages: "Se usa en estas páginas:",
    action: "Retirar",
  };
}
