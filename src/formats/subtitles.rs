//! WebVTT and SubRip: cues joined into sentences, each with its speaker and the time at which it starts.

use std::rc::Rc;

use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;
use catena_notes::message;
use catena_notes::sentences::{self, gap_after, is_cjk, is_stop};

use crate::document::{Block, BlockKind, Document, Place};
use crate::limits::unreadable;
use crate::speakers::is_proper_name;

/// Automatic captions have no full stops, so a silence or this length ends a passage.
const PAUSE_SECONDS: f64 = 3.0;
const MAX_RUN: usize = 300;

#[derive(Default)]
struct Cue {
    start: f64,
    end: f64,
    lines: Vec<Spoken>,
}

#[derive(Clone, PartialEq)]
struct Spoken {
    speaker: Option<String>,
    /// A dash or `>>` says that someone else speaks.
    is_new_turn: bool,
    text: String,
}

pub fn read(text: &str) -> Result<Document> {
    let mut cues = cues(text);
    if cues.is_empty() && !text.trim().is_empty() && !text.trim_start().starts_with("WEBVTT") {
        return Err(unreadable(message!(
            not_subtitles,
            "has no timed cues, so it is not a subtitle file. Give it its real extension."
        )));
    }
    remove_rolling_repeats(&mut cues);
    // Subtitles in two languages give a line of each in every cue, and each language makes its own sentences.
    let is_mixed =
        |cue: &&Cue| cue.lines.iter().any(in_wide_script) && !cue.lines.iter().all(in_wide_script);
    let is_bilingual = cues.iter().filter(is_mixed).count() * 2 > cues.len();
    let mut blocks = Vec::new();
    for wide in [true, false] {
        let wanted = |line: &Spoken| {
            if is_bilingual {
                in_wide_script(line) == wide
            } else {
                wide
            }
        };
        join(&cues, &wanted, &mut blocks);
    }
    Ok(Document {
        blocks,
        ..Document::default()
    })
}

fn in_wide_script(line: &Spoken) -> bool {
    line.text.contains(is_cjk)
}

fn cues(text: &str) -> Vec<Cue> {
    let lines: Vec<&str> = text.lines().collect();
    let mut cues: Vec<Cue> = Vec::new();
    let mut in_cue = false;
    let mut speaker = None;
    let is_transcript = is_transcript(&lines);
    for (at, line) in lines.iter().enumerate() {
        if let Some((start, end)) = timing(line) {
            cues.push(Cue {
                start,
                end,
                lines: Vec::new(),
            });
            (in_cue, speaker) = (true, None);
            continue;
        }
        let follows_blank = at > 0 && lines[at - 1].trim().is_empty();
        let is_name = lines.get(at + 1).is_some_and(|next| timing(next).is_some())
            && (follows_blank || line.trim().bytes().all(|byte| byte.is_ascii_digit()));
        in_cue &= !(follows_blank
            && ["NOTE", "STYLE", "REGION"]
                .iter()
                .any(|word| line.starts_with(word)));
        let is_last_number = follows_blank && line.trim().bytes().all(|byte| byte.is_ascii_digit());
        if let Some(cue) = cues
            .last_mut()
            .filter(|_| in_cue && !is_name && !is_last_number)
        {
            let is_speaker = if is_transcript && cue.lines.is_empty() {
                is_label
            } else {
                is_short_name
            };
            for voice in voices(line) {
                cue.lines.extend(spoken(voice, &mut speaker, is_speaker));
            }
        }
    }
    cues
}

/// A line, cut before each tag that names a voice.
fn voices(line: &str) -> Vec<&str> {
    let starts = line.match_indices("<v").map(|(at, _)| at);
    let cuts: Vec<usize> = [0].into_iter().chain(starts).chain([line.len()]).collect();
    cuts.windows(2).map(|cut| &line[cut[0]..cut[1]]).collect()
}

/// A meeting's transcript starts most cues with a speaker, who may go by any name.
fn is_transcript(lines: &[&str]) -> bool {
    let firsts = || {
        lines
            .windows(2)
            .filter(|pair| pair[0].contains("-->"))
            .map(|pair| pair[1])
    };
    let labelled = firsts()
        .filter(|line| {
            line.split_once(": ")
                .is_some_and(|(name, _)| is_label(name))
        })
        .count();
    labelled > 1 && labelled * 3 >= firsts().count() * 2
}

fn timing(line: &str) -> Option<(f64, f64)> {
    let seconds = |time: &str| {
        let mut fields = time.split_whitespace().next()?.split(':');
        fields.try_fold(0.0, |sum, field| {
            Some(sum * 60.0 + field.replace(',', ".").parse::<f64>().ok()?)
        })
    };
    let (start, end) = line.split_once("-->")?;
    Some((seconds(start)?, seconds(end)?))
}

/// A line without its styling. `speaker` lasts to the end of the cue.
fn spoken(
    line: &str,
    speaker: &mut Option<String>,
    is_speaker: fn(&str) -> bool,
) -> Option<Spoken> {
    let (mut text, mut rest) = (String::new(), line);
    while let Some(start) = rest.find(['<', '{']) {
        let (before, tag) = rest.split_at(start);
        text.push_str(before);
        let is_tag = tag.starts_with("{\\") || (tag.starts_with('<') && !tag.starts_with("< "));
        let closer = if tag.starts_with('<') { '>' } else { '}' };
        let Some(end) = tag
            .bytes()
            .take(200)
            .position(|byte| byte == closer as u8)
            .filter(|_| is_tag)
        else {
            text.push_str(&tag[..1]);
            rest = &tag[1..];
            continue;
        };
        if tag
            .strip_prefix("<v")
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_whitespace() || c == '.'))
        {
            *speaker = tag[..end]
                .split_once(char::is_whitespace)
                .map(|(_, name)| one_line(name));
        }
        rest = &tag[end + 1..];
    }
    text.push_str(rest);
    let text = one_line(&html_escape::decode_html_entities(&text));
    let turn = text.strip_prefix(">>").or_else(|| {
        text.strip_prefix(['-', '–'])
            .filter(|rest| !rest.starts_with(char::is_numeric))
    });
    let mut words = turn.unwrap_or(&text).trim_start();
    // Zoom and broadcasters write the name before a colon.
    if let Some((name, said)) = words
        .split_once(": ")
        .filter(|(name, _)| speaker.is_none() && is_speaker(name))
    {
        (*speaker, words) = (Some(name.into()), said);
    }
    let is_sound = words.starts_with(['[', '(', '（'])
        && words.find([']', ')', '）']) == words.char_indices().last().map(|(at, _)| at);
    let line = Spoken {
        speaker: speaker.clone(),
        is_new_turn: turn.is_some(),
        text: words.into(),
    };
    (words.contains(char::is_alphanumeric) && !is_sound).then_some(line)
}

fn is_label(text: &str) -> bool {
    text.chars().count() <= 60 && text.split(' ').count() <= 8
}

fn is_short_name(text: &str) -> bool {
    let names = text
        .split(' ')
        .filter(|word| !word.starts_with(char::is_lowercase));
    text.starts_with(char::is_uppercase) && names.count() <= 3 && is_proper_name(text)
}

/// Live captions scroll: each cue starts with the lines that ended the one before, or spells one out word by word.
fn remove_rolling_repeats(cues: &mut [Cue]) {
    let mut shown: Vec<Spoken> = Vec::new();
    let mut shown_until = f64::MIN;
    for cue in cues.iter_mut().filter(|cue| !cue.lines.is_empty()) {
        let before = std::mem::replace(&mut shown, cue.lines.clone());
        if cue.start - std::mem::replace(&mut shown_until, cue.end) > 0.1 {
            continue;
        }
        let longest = before.len().min(cue.lines.len()).min(8);
        let repeated = (1..=longest)
            .rev()
            .find(|count| before.ends_with(&cue.lines[..*count]));
        cue.lines.drain(..repeated.unwrap_or(0));
        if let (None, Some(last), Some(first)) = (repeated, before.last(), cue.lines.first_mut())
            && last.speaker == first.speaker
            && let Some(added) = first.text.strip_prefix(&format!("{} ", last.text))
        {
            first.text = added.into();
        }
    }
}

/// A sentence that has begun.
struct Run {
    speaker: Option<String>,
    is_new_turn: bool,
    text: String,
    start: f64,
    end: f64,
}

fn join(cues: &[Cue], wanted: &dyn Fn(&Spoken) -> bool, blocks: &mut Vec<Block>) {
    let mut runs: Vec<Run> = Vec::new();
    for (cue, line) in cues.iter().flat_map(|cue| {
        cue.lines
            .iter()
            .filter(|line| wanted(line))
            .map(move |line| (cue, line))
    }) {
        for (number, sentence) in sentences::whole(&line.text).into_iter().enumerate() {
            // A "Yes." from a listener does not end the sentence that it falls into. Any real reply does.
            let is_aside = |run: &Run| {
                run.speaker != line.speaker
                    && run.text.ends_with('.')
                    && run.text.split(' ').count() <= 2
                    && sentence.starts_with(char::is_lowercase)
            };
            let asides = usize::from(runs.last().is_some_and(is_aside));
            let open = runs
                .iter_mut()
                .rev()
                .nth(asides)
                .filter(|run| run.speaker == line.speaker)
                .filter(|run| {
                    let has_ended = run
                        .text
                        .trim_end_matches(['"', '”', ')'])
                        .ends_with(|c| is_stop(c) || c == '—')
                        && (run.text.ends_with('—')
                            || sentences::whole(&format!("{} {sentence}", run.text)).len() > 1);
                    number == 0
                        && !(line.is_new_turn || has_ended)
                        && cue.start - run.end < PAUSE_SECONDS
                        && sentences::length(&run.text) < MAX_RUN
                });
            match open {
                Some(run) => {
                    run.text.extend([gap_after(&run.text), sentence]);
                    run.end = cue.end;
                }
                None => {
                    runs.push(Run {
                        is_new_turn: line.is_new_turn && number == 0,
                        speaker: line.speaker.clone(),
                        text: sentence.into(),
                        start: cue.start,
                        end: cue.end,
                    });
                }
            }
        }
    }
    let mut previous: Option<Option<String>> = None;
    for Run {
        is_new_turn,
        speaker,
        text,
        start,
        ..
    } in runs
    {
        let same_speaker =
            previous.replace(speaker.clone()).as_ref() == Some(&speaker) && !is_new_turn;
        let fits =
            |last: &&mut Block| sentences::length(&last.text) + sentences::length(&text) < MAX_RUN;
        if let Some(last) = blocks
            .last_mut()
            .filter(fits)
            .filter(|_| same_speaker && sentences::leans_back(&text))
        {
            last.text.extend([gap_after(&last.text), &text]);
            continue;
        }
        let place = Place {
            anchor: None,
            label: Some(timestamp(start as u64)),
            headings: String::new(),
        };
        blocks.push(Block {
            speaker: speaker.map(Rc::from),
            ..Block::new(BlockKind::Item, text, &Rc::new(place))
        });
    }
}

fn timestamp(seconds: u64) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}
