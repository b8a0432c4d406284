import type { Strings } from "..";

export function rules(): Strings["core"]["rules"] {
  return {
    "dead-link": {
      title: "Links quebrados",
      why: "O link não leva a nenhum arquivo, e clicar nele cria uma nota vazia.",
    },
    "dead-heading": {
      title: "Links para títulos inexistentes",
      why: "O link aponta para um título que a nota não tem, por isso leva ao início dela.",
    },
    "dead-block": {
      title: "Links para blocos inexistentes",
      why: "O link aponta para um bloco que a nota não tem, por isso nada aparece ao incorporá-lo.",
    },
    "wrong-folder": {
      title: "Links com a pasta errada",
      why: "O link indica uma pasta que não existe. O Obsidian só encontra a nota porque o nome de outra pasta termina da mesma forma; outras ferramentas não a encontram.",
    },
    "ambiguous-link": {
      title: "Links ambíguos",
      why: "O link serve para vários arquivos, e o Obsidian escolhe um pelo caminho, que pode não ser o pretendido.",
    },
    orphan: {
      title: "Páginas órfãs",
      why: "Nenhuma outra página aponta para esta, por isso ninguém chega a ela navegando pela wiki.",
    },
    "dead-end": {
      title: "Páginas sem saída",
      why: "A página não aponta para nenhuma outra, por isso quem a lê não tem por onde seguir.",
    },
    "not-in-index": {
      title: "Páginas fora do índice",
      why: "A página não consta de nenhum índice, por isso um agente que parta do índice nunca a encontra.",
    },
    "stale-index-entry": { title: "Entradas do índice sem página", why: "O índice lista uma página que não existe." },
    "wanted-page": {
      title: "Páginas pedidas",
      why: "Várias páginas apontam para este nome, ou várias fontes o mencionam, e ele não tem página.",
    },
    "unlinked-mention": { title: "Menções sem link", why: "A página menciona outra e nunca aponta para ela." },
    "duplicate-page": {
      title: "Páginas duplicadas",
      why: "Duas páginas têm o mesmo nome ou quase o mesmo texto, por isso o que se sabe do assunto fica dividido.",
    },
    "empty-page": { title: "Páginas vazias", why: "A página só tem propriedades e títulos." },
    "oversized-page": {
      title: "Páginas longas demais",
      why: "A página passa de 4000 palavras, mais do que um leitor absorve ou um modelo recebe de uma vez.",
    },
    "invalid-properties": {
      title: "Propriedades inválidas",
      why: "Não é possível ler o YAML do início, por isso o Obsidian ignora todas as propriedades da nota.",
    },
    "missing-property": {
      title: "Propriedades ausentes",
      why: "Falta uma propriedade que o esquema exige, por isso as listas e consultas que a usam omitem a página.",
    },
    "unknown-type": {
      title: "Tipos fora do esquema",
      why: "O esquema não tem esse tipo, por isso a página é listada à parte e não recebe as seções de nenhum.",
    },
    "unknown-tag": {
      title: "Etiquetas fora do esquema",
      why: "O esquema não lista a etiqueta, e etiquetas quase iguais separam o que deveria ficar junto.",
    },
    "uncited-sentence": {
      title: "Frases compiladas sem citação",
      why: "Um modelo escreveu a frase e a citação desapareceu: nada mostra de onde ela veio, e ela ficaria mesmo com a fonte retirada.",
    },
    "broken-footnote": {
      title: "Notas de rodapé quebradas",
      why: "Há uma marca sem nota de rodapé, uma nota de rodapé sem marca ou um rótulo com dois textos, por isso não se vê o que foi citado.",
    },
    "stale-quote": {
      title: "Citações que já não estão na fonte",
      why: "A fonte não contém estas palavras, por isso a frase que as cita ficou sem base.",
    },
    "changed-source": {
      title: "Fontes alteradas",
      why: "A fonte mudou ou foi movida desde que foi compilada, por isso as páginas podem estar desatualizadas.",
    },
    "missing-source": {
      title: "Fontes ausentes",
      why: "O arquivo da fonte desapareceu, por isso não é possível verificar as citações.",
    },
    "uncompiled-source": {
      title: "Fontes não compiladas",
      why: "A fonte está na pasta de fontes, e a wiki não tem tudo o que ela diz.",
    },
    "open-dispute": { title: "Divergências em aberto", why: "As fontes divergem aqui, e ninguém decidiu entre elas." },
    "malformed-log": {
      title: "Entradas do registro malformadas",
      why: "O título da entrada não tem a forma `## [2026-03-09] verbo | título`, por isso as ferramentas que leem o registro a ignoram.",
    },
    "conflicted-copy": {
      title: "Conflitos de sincronização",
      why: "Dois dispositivos alteraram o arquivo, e as alterações de um estão em uma cópia ou entre marcas de conflito, onde a wiki não as vê.",
    },
    "active-content": {
      title: "Conteúdo ativo",
      why: "Isto executa código ou se comunica com um servidor quando a nota é aberta. Em um texto que um modelo escreveu a partir de uma página web, pode expor dados do cofre.",
    },
    "unreadable-note": {
      title: "Notas ilegíveis no todo ou em parte",
      why: "A nota, ou o resto dela, não pode ser lida como Markdown, por isso os links e as citações não contam.",
    },
    contradiction: {
      title: "Contradições",
      why: "Duas páginas dão à mesma pergunta respostas que não podem ser ambas verdadeiras.",
    },
    "superseded-claim": {
      title: "Afirmações ultrapassadas",
      why: "A frase era verdadeira, mas outra página diz que as coisas mudaram.",
    },
    "unsupported-sentence": { title: "Frases sem base", why: "A frase diz mais do que as citações." },
    "dropped-fact": { title: "Informações omitidas", why: "Uma fonte diz algo importante que nenhuma página contém." },
    "missing-page": { title: "Páginas que faltam", why: "A página depende de um assunto que não tem página própria." },
    "missing-connection": {
      title: "Conexões que faltam",
      why: "Outra página tem a ver com esta, e esta não aponta para ela.",
    },
    "open-question": { title: "Perguntas a explorar", why: "A página levanta uma pergunta a que não responde." },
    "wanted-source": { title: "Fontes a procurar", why: "Uma fonte deste tipo preencheria uma lacuna da página." },
  };
}
