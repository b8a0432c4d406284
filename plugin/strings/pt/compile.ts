import type { Strings } from "..";
import { count, money, rounded } from "../format";

export function compile(): Strings["compile"] {
  return {
    noModelTitle: "Escolha primeiro um modelo",
    noModel:
      "Quem escreve as páginas é um modelo de linguagem. Sem ele, o redator integrado copia frases-chave das suas fontes e não envia nada. Você pode melhorar os rascunhos depois.",
    useBuiltin: "Usar o redator integrado",
    nothingNew: "Não há fontes novas nem alteradas.",
    nothingOnTopic: (topic) => `Não há fontes a compilar sobre ${topic}.`,
    noDrafts: "Não há rascunhos para melhorar.",
    upgradeNeedsModel: "Para melhorar os rascunhos, é preciso um modelo de linguagem. Escolha um nas configurações.",
    estimateTitle: (sources) => `Compilar ${count(sources, "fonte", "fontes")}?`,
    estimateNote: "É uma estimativa. O consumo real fica no registro.",
    model: "Modelo",
    calls: "Chamadas",
    tokensIn: "Tokens de entrada",
    tokensOut: "Tokens de saída",
    cost: "Custo aos seus preços",
    cap: "Limite",
    about: (value) => `cerca de ${rounded(value)}`,
    aboutMoney: (value) => `cerca de ${money(value)}`,
    capTokens: (tokens) => count(tokens, "token", "tokens"),
    capMoney: (value) => `um custo de ${money(value)}`,
    start: "Compilar",
    topicLabel: "Tema",
    topicHelp: "As fontes encontradas são compiladas em uma pasta à parte, com índice próprio.",
    topicAction: "Procurar fontes",
  };
}

export function add(): Strings["add"] {
  return {
    command: "Adicionar fonte",
    addresses: "Endereços, um por linha",
    addressesHelp:
      "Uma página web, um PDF, um feed ou uma discussão do Hacker News. Para pesquisar no Hacker News, escreva hn: e algumas palavras. Só isso é baixado, com as imagens.",
    full: "Obter a página completa de cada item do feed",
    files: "Arquivos",
    filesHelp: "Uma exportação do Notion ou do X, ou qualquer arquivo que possa ser compilado.",
    action: "Adicionar",
    added: (sources) => count(sources, "fonte adicionada", "fontes adicionadas"),
    nothing: "Nada foi adicionado",
    duplicate: (path) => `Já está em ${path}.`,
    duplicates: (sources) => `${count(sources, "fonte já estava", "fontes já estavam")} no cofre.`,
    codeCommand: "Compilar um repositório de código",
    codeLabel: "Pasta deste cofre",
    codeHelp:
      "Arquivos ignorados, gerados e secretos ficam de fora. O resto é copiado como notas para a pasta de fontes.",
    codeAction: "Continuar",
  };
}

export function retract(): Strings["retract"] {
  return {
    title: (name) => `Retirar ${name}?`,
    explanation:
      "O que a wiki tirou desta fonte é removido, e as frases que também vêm de outras fontes são reescritas a partir delas. A fonte em si continua no cofre, e você pode desfazer isto.",
    pages: "É usada nestas páginas:",
    action: "Retirar",
  };
}
