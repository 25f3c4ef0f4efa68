//! What a gallery has to say in the middle of any piece of work, to whoever listens.

use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, PoisonError, Weak};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// Another program has kept it locked for a second.
    Waiting,
    /// What its keeper should know, such as why the work takes long.
    Remark(String),
    /// Something derived was damaged, and has been made again.
    Repaired(String),
    /// Damage that the work got round, and that only a salvage puts right.
    Survived(String),
    /// Damage that ended the work, whose error says the rest.
    Failed,
}

impl Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Waiting => write!(formatter, "waiting for another program, which has it locked"),
            Self::Remark(what) | Self::Repaired(what) => write!(formatter, "{what}"),
            Self::Survived(what) => write!(formatter, "{}", super::Error::damaged(what)),
            Self::Failed => write!(formatter, "it is damaged"),
        }
    }
}

type Hear = dyn Fn(&str, &Event) + Send + Sync;

static LISTENERS: Mutex<Vec<Weak<Hear>>> = Mutex::new(Vec::new());

/// Hears the events of every gallery in this program, each with the gallery's location, until it
/// is dropped.
pub struct Listener {
    _hear: Arc<Hear>,
}

impl Listener {
    /// `hear` is called in the middle of the work, so it must not use a gallery.
    pub fn new(hear: impl Fn(&str, &Event) + Send + Sync + 'static) -> Self {
        let hear: Arc<Hear> = Arc::new(hear);
        let mut all = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|listener| listener.strong_count() > 0);
        all.push(Arc::downgrade(&hear));
        Self { _hear: hear }
    }
}

pub(super) fn tell(location: &str, event: &Event) {
    let all = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner).clone();
    all.iter().filter_map(Weak::upgrade).for_each(|hear| hear(location, event));
}
