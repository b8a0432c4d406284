import type { Strings } from "..";

export function rules(): Strings["core"]["rules"] {
  return {
    "dead-link": {
      title: "Enlaces rotos",
      why: "El enlace no lleva a ningún archivo, así que al hacer clic se crea una nota vacía.",
    },
    "dead-heading": {
      title: "Enlaces a encabezados inexistentes",
      why: "El enlace apunta a un encabezado que la nota no tiene, así que lleva al principio.",
    },
    "dead-block": {
      title: "Enlaces a bloques inexistentes",
      why: "El enlace apunta a un bloque que la nota no tiene, así que al incrustarlo no se ve nada.",
    },
    "wrong-folder": {
      title: "Enlaces con la carpeta equivocada",
      why: "El enlace nombra una carpeta que no existe. Obsidian encuentra la nota solo porque el nombre de otra carpeta termina igual; otras herramientas no la encuentran.",
    },
    "ambiguous-link": {
      title: "Enlaces ambiguos",
      why: "El enlace vale para varios archivos, y Obsidian elige uno por su ruta, que puede no ser el deseado.",
    },
    orphan: {
      title: "Páginas huérfanas",
      why: "Ninguna otra página enlaza aquí, así que nadie llega navegando por la wiki.",
    },
    "dead-end": {
      title: "Páginas sin salida",
      why: "La página no enlaza a ninguna otra, así que quien la lee no tiene por dónde seguir.",
    },
    "not-in-index": {
      title: "Páginas fuera del índice",
      why: "La página no figura en ningún índice, así que un agente que parta del índice nunca la encuentra.",
    },
    "stale-index-entry": {
      title: "Entradas del índice sin página",
      why: "El índice incluye una página que no existe.",
    },
    "wanted-page": {
      title: "Páginas solicitadas",
      why: "Varias páginas enlazan a este nombre, o varias fuentes lo mencionan, y no tiene página.",
    },
    "unlinked-mention": { title: "Menciones sin enlazar", why: "La página nombra otra y nunca enlaza a ella." },
    "duplicate-page": {
      title: "Páginas duplicadas",
      why: "Dos páginas tienen el mismo nombre o casi el mismo texto, así que lo que se sabe del tema queda repartido.",
    },
    "empty-page": { title: "Páginas vacías", why: "La página solo tiene propiedades y encabezados." },
    "oversized-page": {
      title: "Páginas demasiado largas",
      why: "La página supera las 4000 palabras, más de lo que un lector abarca o un modelo recibe de una vez.",
    },
    "invalid-properties": {
      title: "Propiedades no válidas",
      why: "No se puede leer el YAML del principio, así que Obsidian ignora todas las propiedades de la nota.",
    },
    "missing-property": {
      title: "Propiedades ausentes",
      why: "Falta una propiedad que el esquema exige, así que las listas y consultas que la usan omiten la página.",
    },
    "unknown-type": {
      title: "Tipos fuera del esquema",
      why: "El esquema no tiene ese tipo, así que la página figura aparte y no recibe las secciones de ninguno.",
    },
    "unknown-tag": {
      title: "Etiquetas fuera del esquema",
      why: "El esquema no incluye la etiqueta, y las etiquetas casi iguales separan lo que debería ir junto.",
    },
    "uncited-sentence": {
      title: "Frases compiladas sin cita",
      why: "Un modelo escribió la frase y su cita ya no está: nada muestra de dónde salió, y seguiría ahí al retirar la fuente.",
    },
    "broken-footnote": {
      title: "Notas al pie rotas",
      why: "Hay una marca sin nota al pie, una nota al pie sin marca o un identificador con dos textos, así que no se ve qué se citó.",
    },
    "stale-quote": {
      title: "Citas que ya no están en su fuente",
      why: "La fuente no contiene estas palabras, así que la frase que las cita se quedó sin respaldo.",
    },
    "changed-source": {
      title: "Fuentes modificadas",
      why: "La fuente cambió o se movió desde que se compiló, así que sus páginas pueden estar desactualizadas.",
    },
    "missing-source": {
      title: "Fuentes ausentes",
      why: "El archivo de la fuente ya no está, así que no se pueden comprobar sus citas.",
    },
    "uncompiled-source": {
      title: "Fuentes sin compilar",
      why: "La fuente está en la carpeta de fuentes, y la wiki no recoge todo lo que dice.",
    },
    "open-dispute": {
      title: "Discrepancias abiertas",
      why: "Las fuentes discrepan aquí, y nadie ha decidido entre ellas.",
    },
    "malformed-log": {
      title: "Entradas del registro mal formadas",
      why: "El encabezado de la entrada no tiene la forma `## [2026-03-09] verbo | título`, así que las herramientas que leen el registro la pasan por alto.",
    },
    "conflicted-copy": {
      title: "Conflictos de sincronización",
      why: "Dos dispositivos modificaron el archivo, y los cambios de uno están en una copia o entre marcas de conflicto, donde la wiki no los ve.",
    },
    "active-content": {
      title: "Contenido activo",
      why: "Esto ejecuta código o contacta con un servidor al abrir la nota. En un texto que un modelo escribió a partir de una página web, puede filtrar datos de la bóveda.",
    },
    "unreadable-note": {
      title: "Notas que no se pueden leer enteras",
      why: "La nota, o lo que resta de ella, no se puede leer como Markdown, así que sus enlaces y citas no cuentan.",
    },
    contradiction: {
      title: "Contradicciones",
      why: "Dos páginas dan a una misma pregunta respuestas que no pueden ser ciertas a la vez.",
    },
    "superseded-claim": {
      title: "Afirmaciones superadas",
      why: "La frase era cierta, pero otra página dice que las cosas han cambiado.",
    },
    "unsupported-sentence": { title: "Frases sin respaldo", why: "La frase dice más que sus citas." },
    "dropped-fact": { title: "Datos omitidos", why: "Una fuente dice algo importante que ninguna página recoge." },
    "missing-page": { title: "Páginas que faltan", why: "La página depende de un tema que no tiene página propia." },
    "missing-connection": {
      title: "Conexiones que faltan",
      why: "Otra página tiene que ver con esta, y esta no enlaza a ella.",
    },
    "open-question": { title: "Preguntas por explorar", why: "La página plantea una pregunta que no responde." },
    "wanted-source": { title: "Fuentes por buscar", why: "Una fuente de este tipo llenaría un vacío de la página." },
  };
}
