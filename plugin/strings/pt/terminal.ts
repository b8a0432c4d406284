import type { Strings } from "..";
import { number } from "../format";

export function terminal(): Strings["terminal"] {
  return {
    status: "Mostrar as fontes que precisam de atenção",
    compile: "Compilar um arquivo ou uma pasta ou, na falta deles, o que é novo ou mudou",
    retract: "Retirar uma fonte da wiki",
    search: "Pesquisar nas notas",
    ask: "Responder a uma pergunta com base na wiki, com citações",
    lint: "Listar os problemas da wiki",
    undo: "Desfazer a última operação",
    path: "Um caminho a partir da raiz do cofre",
    query: "Palavras a pesquisar",
    limit: "Quantos resultados (padrão: 10)",
    question: "A pergunta",
    dryRun: "Mostrar o que mudaria, sem gravar nada",
    json: "Mostrar o resultado como JSON",
    needs: (flag) => `Indique ${flag}=<valor>.`,
    unknown: (flag, known) => `Este comando não tem a opção ${flag}. Ele aceita: ${known.join(", ")}.`,
    notWhole: (flag) => `${flag} exige um número inteiro, 1 ou maior.`,
    pages: (pages, sources) => `Páginas: ${number(pages)}. Fontes: ${number(sources)}.`,
    nothing: "Nada a relatar.",
    notWritten: "Nada foi gravado.",
  };
}
