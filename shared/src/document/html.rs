//! HTML: a whole page, or a content of one inside Markdown.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::draft::turns_checking_off;
use super::plain::Extracted;
use super::{DEEPEST_NESTING, Draft, ReadError};

/// Nothing in these is the writer's prose.
const SKIPPED: &str = "script style title template noscript noframes iframe object svg math pre code kbd samp textarea select button nav rt";
/// These always have an end tag, so they can be counted.
const CONTAINERS: &str = "div blockquote ul ol dl table section article aside main header footer figure details form fieldset";
const OTHER_BLOCKS: &str = "p h1 h2 h3 h4 h5 h6 li dt dd tr td th caption figcaption summary address center legend hr body pre nav";
const EMPTY: &str = "area base br col embed hr img input link meta source track wbr";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// What HTML means for the prose.
pub(super) enum Content {
    /// With its character references resolved.
    Text(String),
    LineBreak,
    EndOfBlock {
        was_quoted: bool,
    },
    Switch {
        off: bool,
        was_quoted: bool,
    },
}

/// Follows tags in the order that they come. It builds no tree, so sloppy nesting costs nothing.
#[derive(Default)]
pub(super) struct Scanner {
    tag: String,
    tag_is_hidden: bool,
    /// The element being passed over, and how many of its name are open.
    skipped: Option<(String, usize)>,
    containers: usize,
    quotes: usize,
}

impl Scanner {
    pub fn is_skipping(&self) -> bool {
        self.skipped.is_some()
    }

    pub fn is_quoted(&self) -> bool {
        self.quotes > 0
    }

    /// In Markdown, prose may mention `<button>` and never close it. That hides one paragraph at most.
    pub fn forget_inline_element(&mut self) {
        self.skipped.take_if(|(name, _)| !is_among("div pre script style", name));
    }

    /// Hands each content of `html` to `take`, with its bytes.
    pub fn scan(
        &mut self,
        html: &str,
        mut take: impl FnMut(Content, Range<usize>),
    ) -> Result<(), ReadError> {
        let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
            let content = self.follow(event)?;
            Some((content, span.start..span.end, self.containers))
        });
        emitter.naively_switch_states(true);
        for (content, bytes, depth) in Tokenizer::new_with_emitter(html, emitter).flatten() {
            if depth > DEEPEST_NESTING {
                return Err(ReadError::TooDeep);
            }
            take(content, bytes);
        }
        Ok(())
    }

    fn follow(&mut self, event: CallbackEvent<'_>) -> Option<Content> {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        match event {
            CallbackEvent::OpenStartTag { name } => {
                (self.tag, self.tag_is_hidden) = (text(name), false);
            }
            CallbackEvent::AttributeName { name } => self.tag_is_hidden |= name == b"hidden",
            CallbackEvent::CloseStartTag { self_closing } => return self.open(self_closing),
            CallbackEvent::EndTag { name } => return self.close(&text(name)),
            _ if self.is_skipping() => {}
            CallbackEvent::String { value } => return Some(Content::Text(text(value))),
            CallbackEvent::Comment { value } => {
                let off = turns_checking_off(&text(value))?;
                return Some(Content::Switch { off, was_quoted: self.is_quoted() });
            }
            _ => {}
        }
        None
    }

    fn open(&mut self, self_closing: bool) -> Option<Content> {
        let name = std::mem::take(&mut self.tag);
        let has_content = !self_closing && !is_among(EMPTY, &name);
        // A hidden <p> or <li> may have no end tag, and must not take the rest of the page with it.
        let end = self.end_of_block(&name);
        if end.is_some() && self.skipped.as_ref().is_some_and(|(tag, _)| may_stay_open(tag)) {
            self.skipped = None;
        }
        if let Some((skipped, open)) = &mut self.skipped {
            *open += usize::from(has_content && *skipped == name);
            return None;
        }
        if name == "br" {
            return Some(Content::LineBreak);
        }
        if has_content && (self.tag_is_hidden || is_among(SKIPPED, &name)) {
            self.skipped = Some((name, 1));
        } else if has_content {
            self.containers += usize::from(is_among(CONTAINERS, &name));
            self.quotes += usize::from(name == "blockquote");
        }
        end
    }

    fn close(&mut self, name: &str) -> Option<Content> {
        let end = self.end_of_block(name);
        if let Some((skipped, open)) = &mut self.skipped {
            *open -= usize::from(skipped == name);
            if *open == 0 {
                self.skipped = None;
            }
            return None;
        }
        self.containers = self.containers.saturating_sub(is_among(CONTAINERS, name).into());
        self.quotes = self.quotes.saturating_sub((name == "blockquote").into());
        end
    }

    fn end_of_block(&self, name: &str) -> Option<Content> {
        (is_among(CONTAINERS, name) || is_among(OTHER_BLOCKS, name))
            .then_some(Content::EndOfBlock { was_quoted: self.is_quoted() })
    }
}

fn may_stay_open(name: &str) -> bool {
    is_among("p li dt dd td th", name)
}

pub(super) fn begins_as_html(text: &str) -> bool {
    let start = text.trim_start().chars().take(14).collect::<String>().to_ascii_lowercase();
    start.starts_with("<!doctype html") || start.starts_with("<html")
}

pub(super) fn read(html: &str) -> Result<Draft, ReadError> {
    let (mut extracted, mut block, mut scanner) =
        (Extracted::default(), String::new(), Scanner::default());
    scanner.scan(html, |content, _| match content {
        Content::Text(text) => {
            for char in text.chars() {
                if !char.is_ascii_whitespace() {
                    block.push(char);
                } else if !block.ends_with([' ', '\n']) {
                    block.push(' ');
                }
            }
        }
        Content::LineBreak => block.push('\n'),
        Content::EndOfBlock { was_quoted } => {
            extracted.push(&std::mem::take(&mut block), was_quoted)
        }
        Content::Switch { off, was_quoted } => {
            extracted.push(&std::mem::take(&mut block), was_quoted);
            extracted.ignored = off;
        }
    })?;
    extracted.push(&block, scanner.is_quoted());
    Ok(extracted.finish())
}
