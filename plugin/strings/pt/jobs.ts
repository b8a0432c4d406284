import type { Strings } from "..";
import { count, money, number, plural } from "../format";

export function jobs(): Strings["jobs"] {
  return {
    compile: (name) => `Compilar ${name}`,
    compileTopic: (topic) => `Compilar as fontes sobre ${topic}`,
    compileArrivals: "Compilar as fontes que chegaram",
    resume: "Retomar o lote",
    discard: "Descartar o lote",
    retract: (name) => `Retirar ${name}`,
    resolve: (topic) => `Resolver “${topic}”`,
    correct: (name) => `Corrigir ${name}`,
    start: "Iniciar o Catena Wiki",
    recovered: "Reverter uma operação interrompida",
    undo: "Desfazer",
    starting: "Iniciando…",
    pause: "Pausar",
    goOn: "Retomar",
    paused: "Em pausa. As chamadas já enviadas serão concluídas.",
    retrying: "O provedor não respondeu. Tentando de novo…",
    cancelling: "Cancelando…",
    awaitsReview: "Aguardando a sua revisão.",
    review: "Revisar",
    position: (done, total) => `${number(done)} de ${number(total)}`,
    queued: (title) => `Na fila: ${title}`,
    interrupted: (sources) => `Um lote parou com ${count(sources, "fonte pendente", "fontes pendentes")}.`,
  };
}

export function summary(): Strings["summary"] {
  return {
    nothing: "Nada mudou.",
    files: (kind, files, isFirst) => {
      const done = { created: "criado", updated: "atualizado", deleted: "apagado" }[kind];
      return `${isFirst ? count(files, "arquivo", "arquivos") : number(files)} ${plural(files, done, `${done}s`)}`;
    },
    usage: (calls, input, output, cost) =>
      `${count(calls, "chamada", "chamadas")}, ${number(input)} tokens de entrada, ${number(output)} de saída` +
      (typeof cost === "number" ? `, custo ${money(cost)}.` : "."),
    failed: (sources) => `${count(sources, "fonte falhou", "fontes falharam")}.`,
    remarks: (remarks) => `${count(remarks, "observação", "observações")} para ler.`,
    remarked: (sources) => `Observações sobre ${count(sources, "fonte", "fontes")}`,
    outcomes: {
      unchanged: "Esta fonte não mudou desde que foi compilada.",
      duplicate: "Esta fonte repete outra.",
      rejected: "Você rejeitou as alterações.",
      draft: "É um rascunho, feito sem modelo de linguagem.",
      partial: "Parte desta fonte ficou de fora.",
    },
    details: "Detalhes",
    dismiss: "Fechar",
    undone: (title) => `Desfazer: ${title}`,
    noIndex: "Ainda não há índice. Compile primeiro uma fonte.",
  };
}
