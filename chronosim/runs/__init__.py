"""Playing a study's games on workers, here or on a cluster, and keeping them in a run's folder."""

from chronosim.runs.differences import other_study
from chronosim.runs.dry_run import describe, duration, estimate
from chronosim.runs.errors import GameFailed, RunError, resume_command
from chronosim.runs.fingerprint import build_differences
from chronosim.runs.learning import Teacher
from chronosim.runs.logs import log, logging_to, progress_bar
from chronosim.runs.one_game import play_one_game
from chronosim.runs.playing import play_study
from chronosim.runs.referee import Referee
from chronosim.runs.resume import saved_run
from chronosim.runs.store.folder import Folder, new_numbered, save_table_games
from chronosim.runs.store.frames import tabulate
from chronosim.runs.store.imported import TableGame
from chronosim.runs.store.kept import QUERY, kept_columns
from chronosim.runs.store.manifest import MANIFEST, Manifest, Response, read_models
from chronosim.runs.store.open import Run
from chronosim.runs.store.tables import Batch, schemas, terrains_of
from chronosim.runs.workers import Request, Workers
