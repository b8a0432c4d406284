import type { Strings } from "..";
import { count, number, plural } from "../format";

export function states(): Strings["states"] {
  return {
    new: "Nova",
    changed: "Alterada",
    renamed: "Renomeada",
    missing: "Ausente",
    duplicate: "Duplicada",
    unreadable: "Ilegível",
    compiled: "Compilada",
    draft: "Rascunho",
    partial: "Parcial",
    retracted: "Retirada",
    covered: "Coberta",
    unchanged: "Inalterada",
    rejected: "Rejeitada",
    skipped: "Ignorada",
    queued: "Não iniciada",
    failed: "Falhou",
  };
}

export function kinds(): Strings["kinds"] {
  return {
    created: "Criado",
    updated: "Atualizado",
    deleted: "Apagado",
  };
}

export function common(): Strings["common"] {
  return {
    cancel: "Cancelar",
    loading: "Lendo o cofre…",
    tryAgain: "Tentar de novo",
    openSettings: "Abrir as configurações",
    showMore: (left) => `Mostrar mais (${plural(left, "resta", "restam")} ${number(left)})`,
    added: "Adicionado:",
    removed: "Removido:",
    undated: "Sem data",
    close: "Fechar",
    caveat: "Uma citação mostra de onde veio a frase, mas não prova que a frase decorre dela.",
    files: (files) => count(files, "arquivo", "arquivos"),
  };
}

export function errors(): Strings["errors"] {
  return {
    crashed: (reason) =>
      `O núcleo parou de forma inesperada (${reason}). Ele foi reiniciado, e nada ficou escrito pela metade. Tente de novo e, se acontecer outra vez, relate o erro.`,
    damagedSettings: (path) => `${path} não é um objeto JSON. Corrija-o, ou apague-o para voltar aos valores padrão.`,
    outsideVault: (path) => `${path} não é um caminho dentro do cofre.`,
    cannotRead: (path, reason) => `Não foi possível ler ${path} (${reason}). Verifique as permissões.`,
    cannotWrite: (path, reason) =>
      `Não foi possível gravar ${path} (${reason}). Verifique o espaço livre no disco e as permissões da pasta.`,
  };
}
