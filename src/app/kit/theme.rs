//! Colours, type and spacing, in a dark and a light variant.

use std::sync::Arc;

use egui::epaint::text::{FallbackRequest, FontInsert};
use egui::style::{HandleShape, ScrollStyle, WidgetVisuals};
use egui::{
    Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Margin, Shadow, Stroke, Style,
    TextStyle, Theme, vec2,
};
use engine::render::{FONTS, Lettering, typeset};

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// The colours of the window's own surfaces and text.
#[derive(Debug, Clone, Copy)]
pub struct Palette {
    /// Behind prints and charts.
    pub well: Color32,
    pub bar: Color32,
    pub panel: Color32,
    /// Cards, buttons and pop-ups.
    pub raised: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub selected: Color32,
    pub warning: Color32,
    pub error: Color32,
    pub good: Color32,
}

const DARK: Palette = Palette {
    well: rgb(0x101214),
    bar: rgb(0x16191d),
    panel: rgb(0x1c2025),
    raised: rgb(0x292e35),
    hovered: rgb(0x353c45),
    line: rgb(0x30363e),
    text: rgb(0xdfe3e8),
    weak: rgb(0x98a1ad),
    accent: rgb(0x63b3ed),
    on_accent: rgb(0x0a1622),
    selected: rgb(0x24415a),
    warning: rgb(0xe9b44c),
    error: rgb(0xf48a74),
    good: rgb(0x55c9a2),
};

const LIGHT: Palette = Palette {
    well: rgb(0xdde0e4),
    bar: rgb(0xffffff),
    panel: rgb(0xf5f6f8),
    raised: rgb(0xe6e9ed),
    hovered: rgb(0xd8dde3),
    line: rgb(0xd0d5dc),
    text: rgb(0x1b2027),
    weak: rgb(0x586270),
    accent: rgb(0x0b66ab),
    on_accent: rgb(0xffffff),
    selected: rgb(0xcfe4f6),
    warning: rgb(0x8a5a00),
    error: rgb(0xb3341c),
    good: rgb(0x087454),
};

/// The colours drawn over prints, the same in both themes. They are Okabe and Ito's (2008), which
/// stay distinct under every common colour blindness; each layer also has its own shape.
pub mod ink {
    use casework::Gyro;
    use engine::ridges::Clarity;

    use super::{Color32, rgb};

    pub const ORANGE: Color32 = rgb(0xe69f00);
    pub const SKY: Color32 = rgb(0x56b4e9);
    pub const GREEN: Color32 = rgb(0x009e73);
    pub const YELLOW: Color32 = rgb(0xf0e442);
    pub const BLUE: Color32 = rgb(0x0072b2);
    pub const VERMILION: Color32 = rgb(0xd55e00);
    pub const PURPLE: Color32 = rgb(0xcc79a7);
    /// The dark edge that keeps a line visible on any background.
    pub const HALO: Color32 = Color32::from_black_alpha(170);

    pub fn gyro(gyro: Gyro) -> Color32 {
        let [red, green, blue] = gyro.rgb();
        Color32::from_rgb(red, green, blue)
    }

    /// The hues of EFS. Its pure yellow and green are one colour to a deuteranope, so these are
    /// shades that differ in lightness too.
    pub fn clarity(level: Clarity) -> Color32 {
        [Color32::BLACK, rgb(0xc83200), YELLOW, GREEN, rgb(0x0033dd), rgb(0x8fe6ff)][level as usize]
    }

    /// A colour for the `index`th of several series or groups.
    pub fn series(index: usize) -> Color32 {
        [SKY, ORANGE, GREEN, PURPLE, VERMILION, BLUE, YELLOW][index % 7]
    }
}

pub fn palette(ctx: &Context) -> &'static Palette {
    if ctx.theme() == Theme::Dark { &DARK } else { &LIGHT }
}

const SEMIBOLD: &str = "semibold";

pub fn semibold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(SEMIBOLD.into()))
}

/// Sets the fonts and both themes. They apply from the next frame.
pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    let faces = [
        ("Inter", FontFamily::Proportional, FONTS[0]),
        ("Inter SemiBold", semibold(0.0).family, FONTS[1]),
    ];
    for (name, family, bytes) in faces {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [vec![name.into()], fallbacks.clone()].concat());
    }
    ctx.set_fonts(fonts);
    ctx.add_font_provider(Arc::new(|wanted: &FallbackRequest| system_font(wanted.cluster)));
    for (theme, palette) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        ctx.style_mut_of(theme, |style| {
            set_metrics(style);
            set_colours(style, palette);
        });
    }
}

/// The font that a report would use for letters that ours lack.
pub fn system_font(letters: &str) -> Option<FontInsert> {
    let lines = typeset(letters, Lettering { size: 13.0, bold: false, rgb: [0; 3] }, None);
    let mut faces = lines.into_iter().flat_map(|line| line.runs).map(|run| run.face);
    let face = faces.find(|face| !FONTS.contains(&(*face.data).as_ref()))?;
    let data = FontData::from_blob(face.data, face.index);
    Some(FontInsert::new(&format!("system {}", face.id), data, Vec::new()))
}

fn set_metrics(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(11.5)),
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Heading, semibold(17.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]
    .into();
    style.drag_value_text_style = TextStyle::Body;
    style.interaction.selectable_labels = false;
    style.animation_time = 0.0;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 6.0);
    spacing.button_padding = vec2(10.0, 4.0);
    spacing.interact_size = vec2(40.0, 24.0);
    spacing.window_margin = Margin::same(16);
    spacing.menu_margin = Margin::same(8);
    spacing.slider_rail_height = 4.0;
    spacing.icon_width = 15.0;
    spacing.icon_spacing = 7.0;
    spacing.tooltip_width = 340.0;
    spacing.combo_height = 360.0;
    spacing.scroll = ScrollStyle::thin();
}

fn set_colours(style: &mut Style, palette: &Palette) {
    let visuals = &mut style.visuals;
    let widget = |fill, edge| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::new(1.0, edge),
        corner_radius: 4.into(),
        fg_stroke: Stroke::new(1.3, palette.text),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = widget(palette.panel, palette.line);
    visuals.widgets.inactive = widget(palette.raised, palette.line);
    visuals.widgets.inactive.bg_fill = palette.hovered;
    visuals.widgets.hovered = widget(palette.hovered, palette.weak.gamma_multiply(0.5));
    // Keyboard focus is drawn in this style too.
    visuals.widgets.active = widget(palette.hovered, palette.accent);
    visuals.widgets.open = widget(palette.hovered, palette.line);
    visuals.selection.bg_fill = palette.selected;
    visuals.selection.stroke = Stroke::new(1.0, palette.text);
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.accent;
    visuals.faint_bg_color = palette.raised.gamma_multiply(0.45);
    visuals.extreme_bg_color = palette.bar;
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.error;
    visuals.panel_fill = palette.panel;
    visuals.window_fill = palette.panel;
    visuals.window_stroke = Stroke::new(1.0, palette.hovered);
    visuals.window_corner_radius = 8.into();
    visuals.menu_corner_radius = 6.into();
    visuals.popup_shadow =
        Shadow { offset: [0, 4], blur: 14, spread: 0, color: Color32::from_black_alpha(70) };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Rect { aspect_ratio: 0.45 };
    // A blinking caret would repaint an idle window.
    visuals.text_cursor.blink = false;
}
