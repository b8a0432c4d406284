import type { Strings } from "..";
import { count, list, number } from "../format";

export function health(): Strings["health"] {
  return {
    title: "Saúde da wiki",
    open: "Verificar a saúde da wiki",
    deep: "Fazer uma análise profunda com o modelo",
    deepButton: "Análise profunda",
    deepDone: (findings) => `Análise profunda concluída: ${count(findings, "ocorrência", "ocorrências")} no total`,
    fixAll: "Aplicar as correções seguras",
    fixCount: (safe) => `Aplicar ${count(safe, "correção segura", "correções seguras")}`,
    fixGroup: (fixes) => `Revisar ${count(fixes, "correção", "correções")}`,
    review: "Revisar correção",
    counts: (errors, warnings, notes, pages) =>
      `${count(errors, "erro", "erros")}, ${count(warnings, "aviso", "avisos")} e ${count(notes, "sugestão", "sugestões")} em ${count(pages, "página", "páginas")}.`,
    clean: (pages) => `Tudo em ordem em ${count(pages, "página", "páginas")}.`,
    empty: "Ainda não há páginas para verificar. Compile primeiro uma fonte.",
    notAdopted: "Esta wiki ainda não tem esquema. Adote-a para compilar nela e definir o peso de cada regra.",
    severities: { error: "Erro", warning: "Aviso", info: "Sugestão" },
    next: { compile: "Compilar", retract: "Retirar", create: "Criar a página", split: "Dividir", resolve: "Resolver" },
    safe: "Correção segura",
    guess: "Palpite",
    dismiss: "Ignorar",
    dismissed: "Ignoradas",
    restore: "Restaurar",
    apply: "Aplicar",
    will: { created: "Criar", updated: "Alterar", deleted: "Apagar" },
    undoable: "Você pode desfazer isto no histórico.",
    schedule: "Análise profunda periódica",
    scheduleHelp: "Neste dispositivo, com o Obsidian aberto. Lê só o que mudou, e exige um limite de gastos.",
    intervals: { "0": "Nunca", "1": "Diária", "7": "Semanal", "30": "Mensal" },
  };
}

export function adoption(): Strings["adoption"] {
  return {
    command: "Adotar uma wiki existente",
    action: "Adotar",
    coverAll: "Adotar e ignorá-las",
    already: (schema) => `Não é preciso adotar esta wiki. O esquema dela é ${schema}.`,
    explanation: (schema) => `A adoção cria ${schema}, que descreve a wiki, e não altera nenhum outro arquivo.`,
    layout: "Estrutura",
    pages: "Páginas",
    pagesIn: (pages, folders) =>
      `${number(pages)} ${list(folders.map((folder) => (folder ? `em ${folder}` : "na raiz do cofre")))}`,
    types: "Tipos",
    language: "Idioma",
    sources: "Fontes",
    covered: (covered, folder) => `${count(covered, "coberta", "cobertas")}; as novas ficam em ${folder}`,
    index: "Índice",
    log: "Registro",
    uncovered: (sources) =>
      `A próxima compilação incluiria ${count(sources, "fonte", "fontes")} que nenhuma página menciona.`,
  };
}

export function pages(): Strings["pages"] {
  return {
    rename: "Renomear esta página",
    merge: "Mesclar esta página com outra",
    split: "Separar uma seção desta página",
    create: "Criar uma página a partir das fontes",
    rebuild: "Reconstruir esta página com citações",
    name: "Nome",
    preview: "Pré-visualizar",
    renameHelp: "Os links para a página são atualizados, e o nome antigo fica como alias.",
    splitHelp: "A seção passa para uma página com este nome, e um link fica no lugar dela.",
    createHelp: "A página é escrita com o que as fontes da wiki dizem sobre este assunto.",
    mergeInto: "Mesclar com…",
    section: "Seção a separar…",
    noSections: "Esta página não tem seções.",
  };
}
