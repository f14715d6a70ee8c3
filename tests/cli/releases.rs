//! Files of earlier releases.
