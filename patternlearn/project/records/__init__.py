"""Results of studies, and judgements for them. They are kept beside the log, and change no rule."""
