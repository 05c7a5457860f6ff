//! Two settings of SQLite that have no pragma.

use std::{ffi::c_int, sync::Once};

use libsqlite3_sys::{
    SQLITE_CONFIG_MEMSTATUS, SQLITE_DBCONFIG_ENABLE_QPSG, sqlite3_config, sqlite3_db_config,
};
use sqlx::SqliteConnection;

/// For statistics that nobody reads, SQLite takes one lock around every allocation of every thread.
pub fn stop_counting_memory() {
    static ONCE: Once = Once::new();
    // SAFETY: the option takes one int. Once SQLite is in use, the call fails and changes nothing.
    ONCE.call_once(|| unsafe {
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0 as c_int);
    });
}

/// Otherwise a statement is planned again whenever other values are bound to it.
pub async fn keep_query_plans(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    let mut handle = connection.lock_handle().await?;
    // SAFETY: the handle is locked, and the option takes an int and a pointer that may be null.
    unsafe {
        sqlite3_db_config(
            handle.as_raw_handle().as_ptr(),
            SQLITE_DBCONFIG_ENABLE_QPSG,
            1 as c_int,
            std::ptr::null_mut::<c_int>(),
        )
    };
    Ok(())
}
