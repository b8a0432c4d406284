import type { Strings } from "..";
import { number } from "../format";

export function review(): Strings["review"] {
  return {
    title: "Revisão",
    empty: "Não há nada aguardando revisão.",
    takeaways: "Pontos principais",
    warnings: "Vale conferir",
    noChanges: "Esta fonte só altera a própria página.",
    kinds: { created: "Página nova", updated: "Alterada", deleted: "Removida" },
    lead: "Introdução",
    required: "Perdeu a fonte, por isso não pode ficar",
    acceptAll: "Aceitar tudo",
    acceptSome: (accepted, total) => `Aceitar ${number(accepted)} de ${number(total)}`,
    reject: "Rejeitar",
    retry: "Tentar de novo…",
    retryTitle: "Tentar de novo com uma instrução",
    noteLabel: "O que o modelo deve fazer de outra forma?",
    noteHelp: "O modelo recebe a sua instrução e faz outra proposta. Nada é gravado até você aceitar uma.",
  };
}

export function history(): Strings["history"] {
  return {
    title: "Histórico",
    empty: "Ainda não há nada para desfazer. Cada operação que altera a wiki aparece aqui.",
    undo: "Desfazer",
    undone: "Desfeita",
    confirm: (title) => `Desfazer “${title}”?`,
    refused: "Não foi possível desfazer",
    will: { created: "Restaurar", updated: "Reverter", deleted: "Apagar" },
  };
}
