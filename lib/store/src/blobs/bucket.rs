//! Files in S3.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures_util::TryStreamExt;
use object_store::aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey as Setting};
use object_store::path::Path;
use object_store::{GetResult, ObjectStore, ObjectStoreExt, RetryConfig};
use tickwarden_api::trust;
use tickwarden_proto::limits::{HTTP_TIMEOUT, STORE_TIMEOUT};

use super::bucket_http::Connector;
use super::{BlobStore, Download};
use crate::UnixMs;
use crate::error::cause_of;
use crate::remote::Remote;
use crate::{Result, StoreError};

const NAME: &str = "the replay store";
/// Each is all that one source of credentials needs.
const CREDENTIALS: [&[Setting]; 5] = [
    &[Setting::AccessKeyId],
    &[Setting::WebIdentityTokenFile, Setting::RoleArn],
    &[Setting::ContainerCredentialsRelativeUri],
    &[Setting::ContainerCredentialsFullUri, Setting::ContainerAuthorizationTokenFile],
    &[Setting::MetadataEndpoint],
];

pub(crate) struct Bucket {
    client: AmazonS3,
    prefix: String,
    remote: Remote,
}

fn failed(error: object_store::Error) -> StoreError {
    let cause = cause_of(&error);
    // A server's refusal is an XML page, whose code says it all.
    let code = cause.split_once("<Code>").and_then(|(_, rest)| Some(rest.split_once('<')?.0));
    let why = code.map(String::from).or_else(|| trust::explain_untrusted(&cause));
    StoreError::Unavailable(format!("{NAME} failed: {}", why.unwrap_or(cause)))
}

/// From the `AWS_` variables. Left to itself, a client with no keys would go and ask a cloud's
/// metadata address for some.
fn configure(bucket: &str) -> Result<AmazonS3> {
    let mut builder = AmazonS3Builder::from_env().with_bucket_name(bucket);
    let is_set = |setting| builder.get_config_value(setting).is_some();
    if !CREDENTIALS.iter().any(|source| source.iter().all(is_set)) {
        let advice = "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY for the replay store";
        return Err(StoreError::Unusable(advice.into()));
    }
    let setting = |setting| builder.get_config_value(&setting);
    let endpoint = setting(Setting::S3Endpoint).or(setting(Setting::Endpoint));
    if endpoint.is_some_and(|url| url.starts_with("http:")) {
        builder = builder.with_allow_http(true);
    }
    // Files are removed one at a time anyway, and some buckets, such as Google's, have no bulk delete.
    builder = builder.with_disable_bulk_delete(true).with_http_connector(Connector);
    let retry =
        RetryConfig { max_retries: 2, retry_timeout: Duration::from_secs(2), ..Default::default() };
    builder.with_retry(retry).build().map_err(failed)
}

impl Bucket {
    pub(crate) fn open(url: &str, remote: Remote) -> Result<Arc<dyn BlobStore>> {
        let is_plain =
            |rest: &&str| rest.chars().all(|c| c.is_ascii_alphanumeric() || "/-_.".contains(c));
        let rest = url.trim().strip_prefix("s3://").filter(is_plain).unwrap_or_default();
        let (bucket, prefix) = rest.split_once('/').unwrap_or((rest, ""));
        if bucket.is_empty() {
            let like = "s3://BUCKET/PREFIX, of letters, digits and `/-_.`, or file:///FOLDER";
            return Err(StoreError::Unusable(format!("the replay store is not like {like}")));
        }
        Ok(Arc::new(Self { client: configure(bucket)?, prefix: prefix.into(), remote }))
    }

    fn path(&self, folder: &str, name: &str) -> Path {
        format!("{}/{folder}/{name}", self.prefix).into()
    }

    /// A bucket that is not there must not pass for a file that is not.
    fn fetch(&self, folder: &str, name: &str) -> Result<Option<GetResult>> {
        self.remote.wait(NAME, STORE_TIMEOUT, async {
            match self.client.get(&self.path(folder, name)).await {
                Err(object_store::Error::NotFound { source, .. })
                    if !source.to_string().contains("NoSuchBucket") =>
                {
                    Ok(None)
                }
                found => found.map(Some).map_err(failed),
            }
        })
    }
}

/// The time for a whole file: the largest replays must get through at a mebibyte a second.
fn transfer_time(bytes: u64) -> Duration {
    HTTP_TIMEOUT + Duration::from_secs(bytes >> 20)
}

impl BlobStore for Bucket {
    fn put(&self, folder: &str, name: &str, bytes: &[u8]) -> Result<()> {
        let timeout = transfer_time(bytes.len() as u64);
        let (path, bytes) = (self.path(folder, name), bytes.to_vec().into());
        self.remote.wait(NAME, timeout, async {
            self.client.put(&path, bytes).await.map(drop).map_err(failed)
        })
    }

    fn read(&self, folder: &str, name: &str, sink: &mut dyn FnMut(&[u8])) -> Result<bool> {
        let Some(found) = self.fetch(folder, name)? else { return Ok(false) };
        self.remote.wait(NAME, transfer_time(found.meta.size), async {
            let mut pieces = found.into_stream();
            while let Some(bytes) = pieces.try_next().await.map_err(failed)? {
                sink(&bytes);
            }
            Ok(true)
        })
    }

    fn download(&self, folder: &str, name: &str) -> Result<Option<Download>> {
        let download = |found: GetResult| Download {
            len: found.meta.size,
            body: Box::pin(found.into_stream().map_err(io::Error::other)),
        };
        Ok(self.fetch(folder, name)?.map(download))
    }

    fn remove(&self, folder: &str, name: &str) -> Result<()> {
        self.remote.wait(NAME, STORE_TIMEOUT, async {
            match self.client.delete(&self.path(folder, name)).await {
                Err(object_store::Error::NotFound { .. }) => Ok(()),
                done => done.map_err(failed),
            }
        })
    }

    fn list(&self, folder: &str) -> Result<Vec<(String, UnixMs)>> {
        let files = self.client.list(Some(&self.path(folder, ""))).map_ok(|file| {
            let name = file.location.filename().unwrap_or_default().into();
            (name, std::time::SystemTime::from(file.last_modified).into())
        });
        self.remote.wait(NAME, HTTP_TIMEOUT, files.map_err(failed).try_collect())
    }
}
