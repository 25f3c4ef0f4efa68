//! Keyboard shortcuts that keep out of the way of text fields and dialogs.

use egui::{Context, Event, Key, Modifiers};

fn in_dialog(ctx: &Context) -> bool {
    ctx.memory(|memory| memory.top_modal_layer().is_some())
}

/// Whether `key` was pressed alone. The press is consumed.
pub fn pressed(ctx: &Context, key: Key) -> bool {
    chord(ctx, Modifiers::NONE, key)
}

/// Whether `key` was pressed with exactly `modifiers`. The press is consumed.
pub fn chord(ctx: &Context, modifiers: Modifiers, key: Key) -> bool {
    let edits_text = !modifiers.command || matches!(key, Key::Z | Key::Y | Key::A);
    if in_dialog(ctx) || (edits_text && ctx.text_edit_focused()) {
        return false;
    }
    // Layouts differ in which signs need Shift.
    let is_sign = key.symbol_or_name().starts_with(|sign: char| sign.is_ascii_punctuation());
    let is_press = |event: &Event| {
        matches!(event, Event::Key { key: down, pressed: true, modifiers: held, .. }
            if *down == key
                && (held.matches_exact(modifiers) || is_sign && held.matches_logically(modifiers)))
    };
    ctx.input_mut(|input| {
        // Escape takes the focus from a field at the start of its frame. In a slow one, what was
        // typed just before would set off shortcuts, and a digit would change a conclusion.
        let is_escape =
            |event: &Event| matches!(event, Event::Key { key: Key::Escape, pressed: true, .. });
        let start = input.events.iter().position(is_escape).filter(|_| edits_text).unwrap_or(0);
        let index = input.events[start..].iter().position(is_press).map(|index| start + index);
        index.map(|index| input.events.remove(index)).is_some()
    })
}

/// Whether `key` is being held down alone.
pub fn held(ctx: &Context, key: Key) -> bool {
    !in_dialog(ctx)
        && !ctx.text_edit_focused()
        && ctx.input(|input| input.key_down(key) && input.modifiers.is_none())
}

/// The digit keys, from 1.
pub const DIGITS: [Key; 10] = [
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
    Key::Num7,
    Key::Num8,
    Key::Num9,
    Key::Num0,
];
