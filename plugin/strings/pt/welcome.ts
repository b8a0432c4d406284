import type { Strings } from "..";
import { count } from "../format";

export function welcome(): Strings["welcome"] {
  return {
    title: "Primeiros passos",
    heading: "Boas-vindas ao Catena Wiki",
    intro:
      "Ele transforma as suas fontes em uma wiki interligada, em que cada frase mostra as palavras de onde veio. As fontes nunca são alteradas, e o que ele escreve pode ser desfeito.",

    model: "Escolha quem escreve as páginas",
    looking: "Procurando o Ollama e o LM Studio neste computador…",
    noneFound: "Nem o Ollama nem o LM Studio respondem neste computador.",
    noModels: (server) => `O ${server} está em execução, mas ainda não tem modelos. Instale um por lá.`,
    lookAgain: "Procurar de novo",
    local: (server) => `${server} neste computador`,
    localHelp: (models) =>
      `Encontrado, com ${count(models, "modelo", "modelos")}. Os maiores escrevem páginas melhores.`,
    hosted: "Um provedor, com a sua chave",
    hostedHelp: "Anthropic, OpenAI, Google, OpenRouter ou um servidor próprio.",
    builtin: "O redator integrado",
    builtinHelp: "Sem modelo de linguagem. Copia frases-chave, e um modelo pode melhorar os rascunhos depois.",
    keySaved: "Há uma chave guardada",
    inCloud: (model) => `${model} (na nuvem do Ollama)`,

    sent: "O que é enviado e para onde",
    sentNothing: "Nada é enviado para lugar nenhum.",
    sentUndecided: "Nada é enviado até você escolher um modelo e compilar ou perguntar.",
    sentTo: (place) =>
      `As fontes que você compila, as páginas da wiki que elas afetam e as suas perguntas vão para ${place}.`,
    placeLocal: (address) => `o servidor em ${address}, neste dispositivo`,
    placeCloud: "a nuvem do Ollama, onde este modelo é executado",
    sentOthers: "Há outros modelos nas configurações, que também recebem o seu texto.",
    sentNoMore: "Não há conta nem telemetria. Uma página web só é baixada quando você adiciona o endereço dela.",

    sources: "Compile a sua primeira fonte",
    needsModel: "Antes, termine de escolher um modelo.",
    adoptable: (pages) =>
      `Este cofre parece conter uma wiki de ${count(pages, "página", "páginas")}. Adote-a para ampliá-la: nenhum arquivo dela muda.`,
    adopt: "Adotar…",
    clippings: (notes, folder) => `A pasta “${folder}” contém ${count(notes, "nota", "notas")}.`,
    useFolder: "Usar como pasta de fontes",
    empty:
      "Este cofre está vazio. Experimente cinco fontes curtas, em inglês, sobre uma ilha inventada. Duas delas divergem.",
    addExamples: "Adicionar as fontes de exemplo",
    waiting: (sources, folder) => `Há ${count(sources, "fonte pendente", "fontes pendentes")} na pasta “${folder}”.`,
    noSources: (folder) => `Coloque fontes na pasta “${folder}”, ou comece com qualquer nota.`,
    compileFirst: (name) => `Compilar “${name}”`,
    compileAll: "Compilar todas…",
    chooseNote: "Escolher uma nota…",
    noteToCompile: "Nota a compilar…",
    addSource: "Adicionar página web ou arquivo…",

    pages: "Leia a sua wiki",
    pagesHelp: "Passe o cursor sobre uma nota de rodapé para ver as palavras da fonte.",
    pagesLater: "As páginas vão aparecer aqui.",
  };
}
