//! Turns the list of tactics into the code that chooses among them.

/// Each row is `module::Type`, of a type that is a [`Behaviour`](super::Behaviour). The module's
/// name is the tactic's in a game file.
macro_rules! tactics {
    ($($module:ident::$tactic:ident,)*) => {
        /// The values of [`Tactic::id`].
        enum Id {
            $($tactic,)*
        }

        enum Running {
            $($tactic($module::$tactic),)*
        }

        impl Tactic {
            /// Each tactic's name, and what reads its options.
            pub const ALL: &[(&str, fn(&mut dyn TacticOptions) -> Self)] = &[$((
                stringify!($module),
                |options| Self { id: Id::$tactic as u8, params: $module::$tactic::read(options) },
            ),)*];

            pub(super) fn takes_a_place(self) -> bool {
                [$($module::$tactic::TAKES_A_PLACE,)*][usize::from(self.id)]
            }
        }

        impl TacticState {
            pub(super) fn new(Tactic { id, params }: Tactic) -> Self {
                const START: &[fn() -> Running] = &[$(|| Running::$tactic(Default::default()),)*];
                Self { running: START[usize::from(id)](), params }
            }

            pub(super) fn intent(&mut self, hunt: &mut Hunt) -> Intent {
                match &mut self.running {
                    $(Running::$tactic(tactic) => tactic.intent(self.params, hunt),)*
                }
            }

            /// Call while the monster is staggered.
            pub(super) fn interrupt(&mut self, tick: u32) {
                match &mut self.running {
                    $(Running::$tactic(tactic) => tactic.interrupt(tick),)*
                }
            }
        }
    };
}
pub(super) use tactics;
