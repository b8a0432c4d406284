//! What wikis call their parts, in the languages that they are commonly kept in. Earlier words are surer.

use catena_page::names::{fold_word, words};

pub const WIKI: &str = "wiki wikis вики 维基 維基 ウィキ 위키 知识库 知識庫";
pub const RAW: &str = "raw roh rohdaten rohmaterial brut bruto crudo сырье исходники 原始 原始资料 原始資料 原始素材 素材 원본 clippings";
/// Either the sources themselves, or the pages that summarise them.
pub const SOURCES: &str = "summaries sources source quellen fuentes fontes fonti bronnen источники 来源 來源 资料 資料 摘要 ソース 출처";
pub const ANSWERS: &str = "answers queries questions antworten abfragen fragen consultas respuestas requetes reponses ответы запросы 查询 问答 回答";
pub const INDEX: &str = "index inhalt inhaltsverzeichnis verzeichnis indice sommaire индекс указатель оглавление 索引 目录 目錄 目次 색인";
pub const LOG: &str =
    "log protokoll logbuch registro bitacora journal журнал лог 日志 日誌 ログ 로그";
pub const OVERVIEW: &str =
    "overview uberblick ubersicht resumen panorama apercu обзор 概览 概述 总览 概要 개요";
/// Notes that instruct a tool, and folders that hold no pages.
pub const NO_PAGES: &str = "claude agents gemini schema purpose templates template vorlagen plantillas modeles шаблоны 模板 nodemodules";
pub const TYPE: &str = "type kind category typ art kategorie tipo categoria categorie тип категория 类型 類型 分类 種類 タイプ 유형";
pub const DESCRIPTION: &str = "description summary beschreibung zusammenfassung descripcion resumen resume описание 描述 摘要 简介 説明 설명";

/// A name's place in a list, whatever its case, accents and numbering: `02_Entités` is `entites`.
pub fn rank(list: &str, name: &str) -> Option<usize> {
    let name = name.trim_start_matches(|c: char| !c.is_alphabetic());
    let key: String = words(name).map(|(_, word)| fold_word(word)).collect();
    list.split(' ').position(|word| {
        if word.is_ascii() {
            word == key
        } else {
            fold_word(word) == key
        }
    })
}

/// The candidate whose name comes first in the list.
pub fn best<'a>(
    list: &str,
    candidates: impl Iterator<Item = &'a str>,
    name: fn(&str) -> &str,
) -> Option<&'a str> {
    candidates
        .filter_map(|path| Some((rank(list, name(path))?, path)))
        .min()
        .map(|(_, path)| path)
}

/// A language's name, its code, and some of its commonest words. Those without words are told by their script.
const LANGUAGES: [(&str, &str, &str); 12] = [
    ("English", "en", "the and of is that with"),
    ("German", "de", "der die und ist das mit"),
    ("Spanish", "es", "el los las y es del"),
    ("French", "fr", "le les et est des une"),
    ("Portuguese", "pt", "os não uma é do em"),
    ("Italian", "it", "il che è di della gli"),
    ("Dutch", "nl", "het een van en zijn niet"),
    ("Russian", "ru", "и что это как не с"),
    ("Ukrainian", "uk", "і що це як та з"),
    ("Japanese", "ja", ""),
    ("Korean", "ko", ""),
    ("Chinese", "zh", ""),
];

pub fn language_with_code(code: &str) -> Option<&'static str> {
    let is_it = |(name, own, _): &&(&str, &str, &str)| {
        code.split(['-', '_']).next() == Some(own) || name.eq_ignore_ascii_case(code)
    };
    LANGUAGES.iter().find(is_it).map(|(name, ..)| *name)
}

pub fn language_of(text: &str) -> &'static str {
    let words: Vec<String> = text.split_whitespace().map(str::to_lowercase).collect();
    let within = |from: char, to: char| text.chars().filter(|c| (from..=to).contains(c)).count();
    let score = |(_, code, common): &&(&str, &str, &str)| match *code {
        "ja" => within('\u{3040}', '\u{30ff}'),
        "ko" => within('\u{ac00}', '\u{d7af}') / 5,
        "zh" => within('\u{4e00}', '\u{9fff}') / 5,
        _ => words
            .iter()
            .filter(|word| common.split(' ').any(|known| known == *word))
            .count(),
    };
    LANGUAGES
        .iter()
        .rev()
        .max_by_key(score)
        .map_or("English", |(name, ..)| name)
}
