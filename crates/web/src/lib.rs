//! The server and pages behind `flipside serve`.
