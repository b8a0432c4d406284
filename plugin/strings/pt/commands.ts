import type { Strings } from "..";

export function commands(): Strings["commands"] {
  return {
    ribbon: "Compilar a nota atual na wiki",
    setUp: "Preparar a wiki",
    compileNote: "Compilar a nota atual",
    compileFile: "Compilar na wiki",
    compileAll: "Compilar todas as fontes novas",
    compileTopic: "Compilar as fontes sobre um tema",
    upgrade: "Melhorar os rascunhos",
    retract: "Retirar a fonte atual",
    retractFile: "Retirar da wiki",
    showFed: "Mostrar as páginas que usam esta fonte",
    notCompiled: "Esta nota não foi compilada, por isso nenhuma página a usa.",
    rebuildIndex: "Reconstruir o índice",
    openIndex: "Abrir o índice",
    browse: "Explorar as páginas em uma tabela",
    noBase: (path) => `${path} não existe. Esse arquivo vem com cada wiki nova, mas não é recriado depois de apagado.`,
    openHome: "Abrir o painel inicial",
    undo: "Desfazer a última operação",
    history: "Mostrar o histórico",
  };
}
