//! Turns the list of tactics into the enums that choose among them.

/// Each row is `module::Type`, of a type that is a [`Behaviour`](super::Behaviour). The module's
/// name is the tactic's in a game file.
macro_rules! tactics {
    ($($module:ident::$tactic:ident,)*) => {
        /// Where a monster wants to be: a tactic with its options.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Tactic {
            $(
                #[doc = concat!("The tactic `", stringify!($module), "`.")]
                $tactic($module::$tactic),
            )*
        }

        /// A tactic beside its memory.
        enum UnderWay {
            $($tactic($module::$tactic, <$module::$tactic as Behaviour>::Memory),)*
        }

        impl Tactic {
            /// Each tactic's name, and what reads its options.
            pub const ALL: &[(&str, fn(&mut dyn TacticOptions) -> Self)] = &[
                $((stringify!($module), |options| Self::$tactic(Behaviour::read(options))),)*
            ];

            pub(super) fn takes_a_place(self) -> bool {
                match self {
                    $(Self::$tactic(_) => $module::$tactic::TAKES_A_PLACE,)*
                }
            }
        }

        impl Tactician {
            pub(super) fn new(tactic: Tactic) -> Self {
                Self(match tactic {
                    $(Tactic::$tactic(tactic) => UnderWay::$tactic(tactic, Default::default()),)*
                })
            }

            pub(super) fn intent(&mut self, hunt: &mut Hunt) -> Intent {
                match &mut self.0 {
                    $(UnderWay::$tactic(tactic, memory) => tactic.intent(memory, hunt),)*
                }
            }

            /// Call while the monster is staggered.
            pub(super) fn interrupt(&mut self, tick: u32) {
                match &mut self.0 {
                    $(UnderWay::$tactic(tactic, memory) => tactic.interrupt(memory, tick),)*
                }
            }
        }
    };
}
pub(super) use tactics;
